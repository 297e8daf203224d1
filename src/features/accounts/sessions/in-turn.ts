import { ApiError } from '../../../contract/errors.ts';
import { SECOND } from '../../../platform/clock.ts';

const MAX_WAITING = 100;
/** Well short of the time after which a silent connection is cut. */
const MAX_WAIT_MS = 20 * SECOND;

let lastTurn: Promise<unknown> = Promise.resolve();
let waiting = 0;

function tooBusy(): ApiError {
  return new ApiError('UNAVAILABLE', 'Too many people are signing in. Try again shortly.', {
    retryAfterSeconds: 5,
  });
}

/** A password check takes 32 MiB and one of the few threads that also write uploads, so they run one at a time. */
export async function inTurn<Result>(check: () => Promise<Result>): Promise<Result> {
  if (waiting >= MAX_WAITING) throw tooBusy();
  waiting++;
  const deadline = performance.now() + MAX_WAIT_MS;
  const turn = lastTurn
    .then(() => (performance.now() > deadline ? Promise.reject(tooBusy()) : check()))
    .finally(() => waiting--);
  lastTurn = turn.catch(() => {});
  return turn;
}
