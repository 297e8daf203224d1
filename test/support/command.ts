import { type ChildProcess, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import type { Env } from './stack.ts';

export const BIN = fileURLToPath(new URL('../../dist/stowage.cjs', import.meta.url));

/** The given settings and no others: the developer's own must not reach the program under test. */
export function environmentWith(env: Env) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(STOWAGE_|AWS_|NODE_EXTRA_CA_CERTS)/.test(name),
  );
  return { ...Object.fromEntries(inherited), AWS_EC2_METADATA_DISABLED: 'true', ...env };
}

/** Runs `stowage` to its end. */
export async function runStowage(
  args: string[],
  env: Env,
  { input = '', bin = BIN, cwd = undefined as string | undefined } = {},
) {
  const child = spawn(process.execPath, [bin, ...args], { env: environmentWith(env), cwd, timeout: 110_000 });
  let [stdout, stderr] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text) => {
    stdout += text;
  });
  child.stderr.setEncoding('utf8').on('data', (text) => {
    stderr += text;
  });
  child.stdin.on('error', () => {}).end(input);
  const [code] = await once(child, 'close');
  return { code: code as number | null, stdout, stderr };
}

let idle: ChildProcess | undefined;

function startWarm() {
  const script = new URL('warm-stowage.mjs', import.meta.url);
  const child = fork(script, {
    env: environmentWith({}),
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  for (const handle of [child, child.channel, child.stderr as Socket]) handle?.unref();
  return child;
}

/** Gives the output of a command that must succeed. Most of a command's cost is loading it, so one process runs many. */
export async function runWarm(args: string[], env: Env, input = '') {
  const child = idle?.connected ? idle : startWarm();
  idle = undefined;
  let stderr = '';
  const keep = (text: Buffer) => {
    stderr += text;
  };
  child.stderr?.on('data', keep);
  const stdout = await new Promise<string>((resolve, reject) => {
    const fail = (code: number | null) =>
      reject(new Error(`stowage ${args.join(' ')} ended with ${code}:\n${stderr}`));
    child.once('close', fail).once('message', (printed: string) => {
      child.off('close', fail);
      resolve(printed);
    });
    child.send({ args, env: environmentWith(env), input });
  });
  child.stderr?.off('data', keep);
  if (idle) child.disconnect();
  else idle = child;
  return stdout;
}
