import { expect, it } from 'vitest';
import { DAY } from '../../../platform/clock.ts';
import { failingSince, retryWaitMs } from './retry-rules.ts';

it('varies a wait by a fifth either way, and gives up after eight failures', () => {
  expect([0, 0.5, 1].map((chance) => retryWaitMs(1, chance))).toEqual([4000, 5000, 6000]);
  expect(retryWaitMs(8)).toBeUndefined();
});

it('starts a new run of failures only for a new event after five quiet days', () => {
  const failing = { failing_since: DAY, last_failed_at: 2 * DAY };
  expect(failingSince({ failing_since: null, last_failed_at: null }, false, DAY)).toBe(DAY);
  expect(failingSince(failing, false, 6 * DAY)).toBe(DAY);
  expect(failingSince(failing, true, 30 * DAY)).toBe(DAY);
  expect(failingSince(failing, false, 30 * DAY)).toBe(30 * DAY);
});
