import { UnavailableError } from '../../../platform/failures.ts';

/** Decoding runs on Node's thread pool, which file reads and writes need too. */
const AT_ONCE = 2;
const MAX_WAITING = 500;

const underWay = new Map<string, Promise<unknown>>();
const waiting: (() => void)[] = [];
let running = 0;

async function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  if (running < AT_ONCE) running++;
  else if (waiting.length < MAX_WAITING) await new Promise<void>((start) => waiting.push(start));
  else throw new UnavailableError('Too many thumbnails are being made.');
  try {
    return await work();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}

/** Runs `work` when its turn comes. Callers that bring the same key meanwhile share its result. */
export function shareTurn<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
  if (!underWay.has(key))
    underWay.set(
      key,
      inTurn(work).finally(() => underWay.delete(key)),
    );
  return underWay.get(key) as Promise<Result>;
}
