import { errorMessage, UnavailableError } from '../../failures.ts';
import type { Logger } from '../../logger.ts';
import { type SingleFlight, singleFlight } from '../../single-flight.ts';
import type { JobHandler } from '../queue.ts';
import type { ClaimedJob, JobStore } from './job-store.ts';

export interface RunnerOptions {
  name: string;
  concurrency: number;
  handler: JobHandler<object>;
  store: JobStore;
  log: Logger;
  onStoreError(error: unknown): void;
}

/**
 * Runs one kind of job, claiming as many as it has free slots. pg-boss's own workers either wait for the
 * slowest job of a batch, or each send a query at every wake-up.
 *
 * A result that cannot be recorded is dropped: the job's lease lapses and it runs again.
 */
export class JobRunner {
  readonly #options: RunnerOptions;
  readonly #running = new Map<ClaimedJob, Promise<void>>();
  readonly #finished: ClaimedJob[] = [];
  readonly #claiming: SingleFlight;
  readonly #finishing: SingleFlight;
  #moreMayWait = false;
  #stopped = false;

  constructor(options: RunnerOptions) {
    const { name, store, onStoreError } = options;
    this.#options = options;
    this.#claiming = singleFlight(() => this.#claim(), onStoreError);
    this.#finishing = singleFlight(() => store.finish(name, this.#finished.splice(0)), onStoreError);
  }

  get hasFreeSlot(): boolean {
    return !this.#stopped && this.#running.size < this.#options.concurrency;
  }

  wake(): void {
    this.#claiming.trigger();
  }

  async renewLeases(): Promise<void> {
    if (this.#running.size > 0)
      await this.#options.store.renew(this.#options.name, [...this.#running.keys()]);
  }

  /** Jobs still running when `graceOver` resolves are handed back for another process. */
  async stop(graceOver: Promise<unknown>): Promise<void> {
    const { name, store, onStoreError } = this.#options;
    this.#stopped = true;
    await Promise.race([this.#claiming.idle().then(() => Promise.all(this.#running.values())), graceOver]);
    const unfinished = [...this.#running.keys()];
    this.#running.clear();
    if (unfinished.length > 0) await store.retryLater(name, unfinished).catch(onStoreError);
    await this.#finishing.idle();
  }

  async #claim(): Promise<void> {
    const { name, concurrency, store } = this.#options;
    this.#moreMayWait = true;
    if (!this.hasFreeSlot) return;
    const free = concurrency - this.#running.size;
    const jobs = await store.claim(name, free);
    this.#moreMayWait = jobs.length === free;
    for (const job of jobs) {
      const done = this.#run(job).finally(() => {
        this.#running.delete(job);
        if (this.#moreMayWait) this.wake();
      });
      this.#running.set(job, done);
    }
  }

  async #run(job: ClaimedJob): Promise<void> {
    const { name, handler, store, log, onStoreError } = this.#options;
    try {
      await handler(job.data);
      if (this.#finished.push(job) === 1) this.#finishing.trigger();
    } catch (error) {
      if (error instanceof UnavailableError)
        log.warn({ job: name, cause: errorMessage(error) }, 'A job must wait');
      else log.error({ job: name, err: error }, 'A job failed and will be retried');
      await store.retryLater(name, [job]).catch(onStoreError);
    }
  }
}
