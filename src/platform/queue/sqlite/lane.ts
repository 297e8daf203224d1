import type { JobHandler } from '../queue.ts';

export interface StoredJob {
  id: string;
  payload: string;
  failures: number;
}

/** More than this many due jobs wait in the table rather than in memory. */
export const MAX_READY = 1000;

/** The slots of one kind of job, and the due jobs that wait for one. */
export class Lane {
  /** Jobs that are waiting here, running, or done and not yet deleted: a poll must not take them again. */
  readonly known = new Set<string>();
  readonly running = new Set<Promise<void>>();
  /** Whether the table may hold due jobs that did not fit here. */
  overflowed = false;
  readonly #ready: StoredJob[] = [];

  constructor(
    readonly name: string,
    readonly concurrency: number,
    readonly handler: JobHandler<never>,
  ) {}

  get isDrained(): boolean {
    return this.#ready.length === 0;
  }

  offer(job: StoredJob): void {
    if (this.known.has(job.id)) return;
    if (this.#ready.length >= MAX_READY) this.overflowed = true;
    else {
      this.known.add(job.id);
      this.#ready.push(job);
    }
  }

  /** The next job, if a slot is free. */
  take(): StoredJob | undefined {
    return this.running.size < this.concurrency ? this.#ready.shift() : undefined;
  }
}
