/** A decoder process. It does one task at a time, knows no secret of the server's, and may be killed at any moment. */
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { Worker } from 'node:worker_threads';
import { errorMessage, isOutage } from '../../../platform/failures.ts';
import { builtFile } from '../../../platform/package-root.ts';
import { describe, hasLocation } from './describe.ts';
import { NeedsMemory } from './picture.ts';
import {
  type Input,
  MIB,
  NoPictureError,
  type Reply,
  type Request,
  type Result,
  type Task,
} from './protocol.ts';
import { render, thumbhashOf } from './render.ts';

/** A picture goes to the server in pieces, so that the server never holds a large one. */
const PIECE_BYTES = MIB;
/** libvips and its decoders give no error codes. */
const SHORTAGE =
  /out of memory|insufficient memory|(?:cannot|could not|failed to|unable to) allocate|allocation (?:failed|error)|creat(?:e|ing) (?:a )?thread|too many open files/i;

const allowance = new Int32Array(new SharedArrayBuffer(4));
let unsent: Buffer = Buffer.alloc(0);

function allow(bytes: number): void {
  Atomics.store(allowance, 0, Math.floor(bytes / MIB));
  Atomics.notify(allowance, 0);
}

function nextPiece(): Result {
  const piece = unsent.subarray(0, PIECE_BYTES);
  unsent = unsent.length > PIECE_BYTES ? unsent.subarray(PIECE_BYTES) : Buffer.alloc(0);
  return { piece, hasMore: unsent.length > 0 };
}

async function perform(task: Task, input: Input): Promise<Result> {
  // Given a path that it cannot open, libvips would blame the image's format.
  await (await open(input.path)).close();
  if (task.name === 'describe') return { info: await describe(input) };
  if (task.name === 'locate') return { info: { hasLocation: await hasLocation(input) } };
  if (task.name !== 'render') return { info: { thumbhash: await thumbhashOf(input) } };
  const { bytes, extension } = await render(input, task.recipe);
  unsent = bytes;
  return { extension, ...nextPiece() };
}

function done(result: Result): Reply {
  return { outcome: 'done', memoryInUse: process.memoryUsage.rss(), ...result };
}

function failed(error: unknown, { path }: Input): Reply {
  if (error instanceof NeedsMemory)
    return {
      outcome: 'needsMemory',
      memoryInUse: process.memoryUsage.rss(),
      memory: error.bytes,
      subject: error.message,
    };
  if (error instanceof NoPictureError)
    return { outcome: 'refused', sentence: error.message, isLasting: error.isLasting };
  const message = errorMessage(error);
  if (isOutage(error) || (error instanceof Error && 'syscall' in error) || SHORTAGE.test(message))
    return { outcome: 'unavailable', message };
  const detail = message.replaceAll(path, 'file').trim().split('\n').at(-1)?.slice(0, 200);
  const sentence = `It is damaged, or written in a way that the decoder does not know (${detail}).`;
  return { outcome: 'refused', sentence, isLasting: true };
}

async function answer(request: Request): Promise<Reply> {
  if (request === 'next') return done(nextPiece());
  allow(request.input.memory);
  return perform(request.task, request.input)
    .then(done, (error: unknown) => failed(error, request.input))
    .finally(() => allow(0));
}

// Ctrl-C and systemd signal the whole group, and the server may still want the task that is under way.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
// `exit` would wait for a decoding that is under way.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.on('message', async (request: Request) => process.send?.(await answer(request)));

const watchdog = new Worker(builtFile('server/watchdog-thread.js'), {
  workerData: { allowance, serverPid: process.ppid },
});
void once(watchdog, 'online').then(() => process.send?.(done({})));
