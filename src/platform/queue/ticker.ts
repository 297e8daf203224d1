import type { Clock } from '../clock.ts';
import type { Schedule } from './queue.ts';

const TICK_MS = 500;

/**
 * Calls `onDue` at once, and again whenever the clock enters a new period of a schedule. Periods are
 * numbered from the epoch, so all processes agree on them. Returns the function that stops it.
 */
export function startTicker(
  clock: Clock,
  schedules: readonly Schedule[],
  onDue: (schedule: Schedule, period: number) => void,
): () => void {
  const lastPeriods = new Map<Schedule, number>();
  const tick = (): void => {
    for (const schedule of schedules) {
      const period = Math.floor(clock.now() / schedule.everyMs);
      if (lastPeriods.get(schedule) === period) continue;
      lastPeriods.set(schedule, period);
      onDue(schedule, period);
    }
  };
  tick();
  const timer = setInterval(tick, TICK_MS);
  return () => clearInterval(timer);
}
