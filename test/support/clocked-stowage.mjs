// The real program, with a clock that the test which started it can move.
import { runProgram } from '../../dist/server/program.js';

let offset = Number(process.env.TEST_CLOCK_OFFSET_MS);
process.on('message', (newOffset) => {
  offset = newOffset;
  process.send('moved');
});
process.channel.unref();

await runProgram(process.argv, { now: () => Date.now() + offset });
