/** Keeps a server's ring in step with the database, so that a rotation needs no restart. */
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../clock.ts';
import type { Services } from '../services.ts';
import { readRingState } from './ring-state.ts';

/** No request is served on an older reading than this, so a command that waits as long has been heard by all. */
export const RING_LEASE_MS = 2 * SECOND;

export interface RingWatch {
  /** Calls back at once, unless the last reading has lapsed. A database that is down is left for the request to find. */
  whenFresh(proceed: () => void): void;
  stop(): void;
}

export function watchRing({ db, signer, log }: Services): RingWatch {
  let readAt = Number.NEGATIVE_INFINITY;
  let reading: Promise<void> | undefined;

  async function read(): Promise<void> {
    const startedAt = performance.now();
    const state = await readRingState(db);
    if (state === undefined) return;
    const isRotated = state.current !== signer.state.current;
    signer.update(state);
    readAt = startedAt;
    if (isRotated && !signer.holds(state.current))
      log.error('The secret was rotated. Restart this process with the new STOWAGE_SECRET.');
  }

  function refresh(): Promise<void> {
    reading ??= Promise.race([
      read()
        .catch((err: unknown) => log.debug({ err }, 'Cannot read which secret is current'))
        .finally(() => {
          reading = undefined;
        }),
      sleep(RING_LEASE_MS, undefined, { ref: false }),
    ]);
    return reading;
  }

  if (signer.next) log.warn('The new secret is not in use yet. Run `stowage secret rotate`.');
  const timer = setInterval(refresh, RING_LEASE_MS / 2).unref();
  return {
    whenFresh(proceed) {
      if (performance.now() - readAt < RING_LEASE_MS) proceed();
      else void refresh().then(proceed);
    },
    stop: () => clearInterval(timer),
  };
}
