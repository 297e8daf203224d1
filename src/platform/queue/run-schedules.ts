import type { Clock } from '../clock.ts';
import type { Logger } from '../logger.ts';
import { singleFlight } from '../single-flight.ts';
import type { Schedule } from './queue.ts';

const TICK_MS = 500;

/**
 * Calls `onDue` at once, whenever the clock enters another period of a schedule, and when it is set back.
 * Periods are numbered from the epoch, so all processes agree on them. Returns the function that stops it.
 */
export function startTicker(
  clock: Clock,
  schedules: readonly Schedule[],
  onDue: (schedule: Schedule, period: number) => void,
): () => void {
  let before = Number.POSITIVE_INFINITY;
  const tick = (): void => {
    const now = clock.now();
    for (const schedule of schedules) {
      const period = Math.floor(now / schedule.everyMs);
      if (now < before || period > Math.floor(before / schedule.everyMs)) onDue(schedule, period);
    }
    before = now;
  };
  tick();
  const timer = setInterval(tick, TICK_MS);
  return () => clearInterval(timer);
}

/**
 * Runs schedules in this process. One that comes due while it is running runs once more afterwards. Returns
 * the function that stops them and waits for those under way.
 */
export function runSchedules(clock: Clock, log: Logger, schedules: readonly Schedule[]): () => Promise<void> {
  let isStopped = false;
  const flights = schedules.map((schedule) =>
    singleFlight(
      async () => void (isStopped || (await schedule.run())),
      (err) => log.warn({ err, schedule: schedule.name }, 'Scheduled work failed'),
    ),
  );
  const stopTicker = startTicker(clock, schedules, (due) => flights[schedules.indexOf(due)]?.trigger());
  return async () => {
    isStopped = true;
    stopTicker();
    await Promise.all(flights.map((flight) => flight.idle()));
  };
}
