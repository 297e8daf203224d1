import type { Clock } from '../clock.ts';
import type { Logger } from '../logger.ts';
import type { Schedule } from './queue.ts';
import { startTicker } from './ticker.ts';

/**
 * Runs schedules in this process. One that comes due while it is running runs once more afterwards. Returns
 * the function that stops them and waits for those under way.
 */
export function runSchedules(clock: Clock, log: Logger, schedules: readonly Schedule[]): () => Promise<void> {
  const running = new Map<Schedule, Promise<void>>();
  const due = new Set<Schedule>();

  const runWhileDue = async (schedule: Schedule): Promise<void> => {
    while (due.delete(schedule)) {
      await schedule
        .run()
        .catch((err: unknown) => log.warn({ err, schedule: schedule.name }, 'Scheduled work failed'));
    }
    running.delete(schedule);
  };

  const stopTicker = startTicker(clock, schedules, (schedule) => {
    due.add(schedule);
    if (!running.has(schedule)) running.set(schedule, runWhileDue(schedule));
  });

  return async () => {
    stopTicker();
    due.clear();
    await Promise.all(running.values());
  };
}
