import { randomUUID } from 'node:crypto';
import { v5 as uuidFromName } from 'uuid';
import type { Schedule } from '../queue.ts';
import { type JobStore, SCHEDULE_PREFIX } from './job-store.ts';

const ID_NAMESPACE = '6f1c9a52-3f0e-4d55-9b3a-8a6a1d0c7e41';

export function queueNameOf(schedule: Schedule): string {
  return `${SCHEDULE_PREFIX}${schedule.name}`;
}

/**
 * Turns periods into jobs. Every worker offers each period under the same id, so one job results.
 * A period that falls in an outage stays owed until the database is back.
 */
export class ScheduleFeeder {
  readonly #owed = new Map<string, number>();
  readonly #started = new Set<string>();

  owe(schedule: Schedule, period: number): void {
    this.#owed.set(queueNameOf(schedule), period);
  }

  async feed(store: JobStore, onAdded: (name: string) => void): Promise<void> {
    for (const [name, period] of [...this.#owed]) {
      const added = await store.addScheduled(name, uuidFromName(`${name} ${period}`, ID_NAMESPACE));
      // The run at start-up is due even if this period has had one.
      if (!added && !this.#started.has(name)) await store.addScheduled(name, randomUUID());
      this.#started.add(name);
      if (this.#owed.get(name) === period) this.#owed.delete(name);
      onAdded(name);
    }
  }
}
