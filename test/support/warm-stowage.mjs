// The real program, kept loaded, to run one command after another for the test that started it.
import { Readable } from 'node:stream';
import { runProgram } from '../../dist/server/program.js';

// Each command adds listeners for the end of the process and for errors of its output.
for (const emitter of [process, process.stdout, process.stderr]) emitter.setMaxListeners(0);

process.on('disconnect', () => process.exit());
process.on('message', async ({ args, env, input }) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  Object.defineProperty(process, 'stdin', { value: Readable.from([input]), configurable: true });
  let stdout = '';
  process.stdout.write = (text) => {
    stdout += text;
    return true;
  };
  await runProgram([...process.argv, ...args]);
  if (process.exitCode) process.exit();
  process.send(stdout);
});
