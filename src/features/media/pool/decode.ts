/**
 * Runs tasks in decoder processes. Each starts with an ordinary share of memory. A decoder that judges from the header
 * that it needs more says so, and the task waits for a larger share. The shares together never pass the budget.
 */
import { availableParallelism } from 'node:os';
import type { Settings } from '../../../config/settings.ts';
import { MINUTE } from '../../../platform/clock.ts';
import { UnavailableError } from '../../../platform/failures.ts';
import type { Services } from '../../../platform/services.ts';
import {
  MIB,
  NoPictureError,
  type Reply,
  type Request,
  type Result,
  type Task,
} from '../decoder/protocol.ts';
import { DecoderProcess, type Ended } from './decoder-process.ts';
import { Turns } from './turns.ts';

const ORDINARY_MEMORY = 192 * MIB;
/** A process that holds more than this after a task would leave the next one too little. */
const REUSED_UP_TO = 140 * MIB;
const IDLE_MS = MINUTE;
/** Estimates are rough, and a share that is too small costs a second try. */
const MARGIN = 1.2;
/** Nobody waits on a connection for background work, and a time-out there fails an upload. */
const PATIENT_TIME_FACTOR = 4;

export interface Source {
  workspaceId: string;
  extension: string;
  size: number;
  /** Called once a decoder is free. */
  localPath(): Promise<string>;
  isPatient?: boolean;
}

export interface Decoded extends Pick<Result, 'info' | 'extension'> {
  /** Of a rendered picture. */
  bytes: AsyncIterable<Buffer>;
}

type Failure = Exclude<Reply, { outcome: 'done' }> | Ended;

class Pool {
  readonly turns: Turns;
  readonly #settings: Settings;
  readonly #idle = new Map<DecoderProcess, NodeJS.Timeout>();

  constructor(settings: Settings) {
    this.#settings = settings;
    // One more than the cores, since a workspace may not take the last.
    const slots = availableParallelism() + 1;
    this.turns = new Turns({ slots, budget: settings.decoderMemory, ordinary: ORDINARY_MEMORY });
  }

  /** Call it during a turn. Idle processes hold memory too, so those that the budget has no room for are ended. */
  async take(): Promise<DecoderProcess> {
    const idle = [...this.#idle.keys()];
    const reused = idle.pop();
    const surplus = idle.slice(Math.floor(this.turns.spareMemory / ORDINARY_MEMORY));
    if (reused) this.#leaveIdle(reused);
    await Promise.all(surplus.map((decoder) => this.#leaveIdle(decoder).kill()));
    return reused?.isAlive ? reused : DecoderProcess.start(this.#settings.decoderEnvironment);
  }

  keep(decoder: DecoderProcess): void {
    this.#idle.set(decoder, setTimeout(() => this.#leaveIdle(decoder).kill(), IDLE_MS).unref());
  }

  #leaveIdle(decoder: DecoderProcess): DecoderProcess {
    clearTimeout(this.#idle.get(decoder));
    this.#idle.delete(decoder);
    return decoder;
  }
}

const pools = new WeakMap<Settings, Pool>();

/**
 * Gives the result to `use`, which must read a picture's bytes before it resolves. Rejects with `NoPictureError` for a
 * fault of the file or a limit that it meets.
 */
export async function decode<Value>(
  { settings, log }: Services,
  source: Source,
  task: Task,
  use: (decoded: Decoded) => Promise<Value>,
): Promise<Value> {
  const pool = pools.get(settings) ?? new Pool(settings);
  pools.set(settings, pool);
  const { workspaceId, extension, size, isPatient } = source;
  const seconds = settings.decoderSeconds * (isPatient ? PATIENT_TIME_FACTOR : 1);
  const largest = settings.decoderMemory - ORDINARY_MEMORY;

  for (let memory = ORDINARY_MEMORY; ; ) {
    const attempt = await pool.turns.run({ workspaceId, memory, isPatient }, async () => {
      const input = {
        path: await source.localPath(),
        extension,
        size,
        memory,
        seconds,
        ffmpeg: settings.ffmpeg,
      };
      return runTask(pool, { task, input }, use);
    });
    if (attempt.outcome === 'done') return attempt.value;
    if (attempt.outcome === 'crashed') log.warn({ extension, stderr: attempt.stderr }, 'A decoder crashed');

    const hasDied = attempt.outcome === 'outOfMemory' || attempt.outcome === 'crashed';
    if (attempt.outcome === 'needsMemory' && attempt.memory <= largest)
      memory = Math.min(largest, Math.ceil(attempt.memory * MARGIN));
    else if (hasDied && memory < largest) memory = largest;
    else throw errorOf(attempt, { seconds, largest });
  }
}

async function runTask<Value>(
  pool: Pool,
  request: Exclude<Request, 'next'>,
  use: (decoded: Decoded) => Promise<Value>,
): Promise<{ outcome: 'done'; value: Value } | Failure> {
  const { seconds } = request.input;
  const decoder = await pool.take();
  let isReusable = false;
  async function* piecesFrom(first: Result): AsyncGenerator<Buffer> {
    for (let { piece, hasMore } = first; piece; ) {
      yield piece;
      if (!hasMore) return;
      const next = await decoder.ask('next', seconds);
      if (next.outcome !== 'done')
        throw new UnavailableError('A decoder ended before it had sent its picture.');
      ({ piece, hasMore } = next);
    }
  }
  try {
    const reply = await decoder.ask(request, seconds);
    // A failure says nothing of memory, and ends the process: a library may be in a bad state.
    isReusable = 'memoryInUse' in reply && reply.memoryInUse <= REUSED_UP_TO;
    if (reply.outcome !== 'done') return reply;
    return { outcome: 'done', value: await use({ ...reply, bytes: piecesFrom(reply) }) };
  } finally {
    if (isReusable) pool.keep(decoder);
    else await decoder.kill();
  }
}

function errorOf(failure: Failure, { seconds, largest }: { seconds: number; largest: number }): Error {
  const limit = `the ${Math.floor(largest / MIB)} MiB that one file may use (STOWAGE_DECODER_MEMORY)`;
  const passing = (sentence: string): Error => new NoPictureError(sentence, { isLasting: false });
  switch (failure.outcome) {
    case 'refused':
      return new NoPictureError(failure.sentence, failure);
    case 'needsMemory':
      return new NoPictureError(
        `${failure.subject} is too large: this would take about ${Math.ceil(failure.memory / MIB)} MiB of memory, more than ${limit}.`,
      );
    case 'outOfMemory':
      return new NoPictureError(`It is too large: decoding it took more memory than ${limit}.`);
    case 'timedOut':
      return passing(`Decoding it took longer than the limit of ${seconds} s (STOWAGE_DECODER_SECONDS).`);
    case 'crashed':
      return passing('The decoder crashed on it.');
    case 'unavailable':
      return new UnavailableError('The server cannot decode images just now.', { cause: failure.message });
  }
}
