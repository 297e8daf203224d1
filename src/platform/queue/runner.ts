import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE, SECOND } from '../clock.ts';
import { errorMessage, isOutage } from '../failures.ts';
import type { Logger } from '../logger.ts';
import { singleFlight } from '../single-flight.ts';
import type { Job, JobHandler, WorkOptions } from './queue.ts';

export interface StoredJob {
  id: string;
  name: string;
  /** JSON. */
  payload: string;
  group: string | null;
  failures: number;
}

/** Where jobs are kept. A claimed job is given to nobody else until it is finished or put back. */
export interface JobStore {
  /** The oldest due jobs, leaving out those of some groups. */
  claim(name: string, limit: number, skippedGroups: string[]): Promise<StoredJob[]>;
  finish(job: StoredJob): void;
  retryLater(job: StoredJob): Promise<void>;
  /** Told when one of the above rejects. */
  onError(error: unknown): void;
}

/** An outage fails every query, so it is logged once a minute. */
export function storeErrorLogger(log: Logger): (error: unknown) => void {
  let quietUntil = 0;
  return (error) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + MINUTE;
    log.warn({ cause: errorMessage(error) }, 'Background work is waiting for the database');
  };
}

/** Stands for jobs with no group, or whose group is not known. */
const ANY_GROUP = '';
const READY_CHECK_MS = SECOND;

interface Slot {
  group: string | null;
  /** Jobs with the same payload as the running one, which follow it. */
  jobs: StoredJob[];
  done?: Promise<void>;
}

/** Runs one kind of job in its slots, and shares them between groups. */
export class Runner {
  /** The slots in use, by payload. */
  readonly #slots = new Map<string, Slot>();
  /** The slots beyond these are kept for groups that have nothing running. */
  readonly #openSlots: number;
  /** Groups that may have due jobs. The store is not asked when the answer is sure to be empty. */
  readonly #waiting = new Set<string>();
  readonly #hadTurn = new Set<string>();
  readonly #filling = singleFlight(
    async () => {
      this.#isClaiming = true;
      try {
        while (this.#isTakingJobs && (await this.#claimFairly()));
      } finally {
        this.#isClaiming = false;
      }
    },
    (error) => this.store.onError(error),
  );
  #isWorking = false;
  #isPaused = false;
  #isClaiming = false;
  #quietUntil = 0;

  constructor(
    private readonly store: JobStore,
    private readonly log: Logger,
    private readonly kind: Job<object> & WorkOptions & { handler: JobHandler<never> },
  ) {
    this.#openSlots = Math.max(1, kind.concurrency - Math.ceil(kind.concurrency / 16));
  }

  get hasRoom(): boolean {
    return this.#isTakingJobs && this.#slots.size < this.#openSlots;
  }

  /** Whether a new job would be the next to start, and so may be given to `place` without a query. */
  get isReadyForNewJob(): boolean {
    return this.hasRoom && this.#waiting.size === 0 && !this.#isClaiming;
  }

  get #isTakingJobs(): boolean {
    return this.#isWorking && !this.#isPaused;
  }

  start(): void {
    this.#isWorking = true;
    this.wake();
  }

  /** Says that a job may be due. */
  wake(group = ANY_GROUP): void {
    this.#waiting.add(group);
    this.#filling.trigger();
  }

  /** Takes no more jobs, and resolves when the running ones have ended. */
  async stop(): Promise<void> {
    this.#isWorking = false;
    await this.#filling.idle();
    await Promise.all([...this.#slots.values()].map((slot) => slot.done));
  }

  /** Groups take turns, and those that hold the most slots come last. False when nothing more can start. */
  async #claimFairly(): Promise<boolean> {
    if (this.#slots.size >= this.kind.concurrency) return false;
    const held = new Map<string, number>();
    for (const { group } of this.#slots.values()) if (group) held.set(group, (held.get(group) ?? 0) + 1);
    const open = this.#openSlots - this.#slots.size;
    const most = Math.max(...held.values());
    const last = [...held.keys()].filter((group) => open <= 0 || held.get(group) === most);
    const limit = Math.max(1, open);

    if (await this.#claim(limit, [...last, ...this.#hadTurn])) return true;
    this.#hadTurn.clear();
    return (await this.#claim(limit, last)) || (open > 0 && this.#claim(limit, []));
  }

  async #claim(limit: number, skipped: string[]): Promise<boolean> {
    const asked = [...this.#waiting].filter((group) => !skipped.includes(group));
    if (asked.length === 0 || !this.#isTakingJobs) return false;
    // Before the query, so that a wake-up which arrives during it is kept.
    for (const group of asked) this.#waiting.delete(group);
    if (asked.includes(ANY_GROUP)) for (const group of skipped) this.#waiting.add(group);
    const jobs = await this.store.claim(this.kind.name, limit, skipped);
    if (jobs.length === limit) for (const group of asked) this.#waiting.add(group);
    for (const job of jobs) {
      if (job.group) this.#hadTurn.add(job.group);
      this.place(job);
    }
    return jobs.length > 0;
  }

  /** Runs a claimed job. */
  place(job: StoredJob): void {
    const slot = this.#slots.get(job.payload) ?? { group: job.group, jobs: [] };
    slot.jobs.push(job);
    this.#slots.set(job.payload, slot);
    slot.done ??= this.#runAll(slot.jobs, job.payload);
  }

  async #runAll(jobs: StoredJob[], payload: string): Promise<void> {
    for (let job = jobs.shift(); job; job = jobs.shift()) {
      if (await this.#run(job)) this.store.finish(job);
      else await this.store.retryLater(job).catch((error) => this.store.onError(error));
    }
    this.#slots.delete(payload);
    if (this.#waiting.size > 0 || this.#isClaiming) this.#filling.trigger();
  }

  /** Whether the job is done. */
  async #run(job: StoredJob): Promise<boolean> {
    try {
      await this.kind.handler(JSON.parse(job.payload) as never);
      return true;
    } catch (err) {
      const failures = job.failures + 1;
      if (isOutage(err)) void this.#waitOutOutage(err);
      // The 1st, 2nd, 4th, 8th… failure, so that a job which fails for days does not fill the log.
      else if (Number.isInteger(Math.log2(failures)))
        this.log.error({ err, job: job.name, failures }, 'A job failed, and will run again');
      return false;
    }
  }

  async #waitOutOutage(error: unknown): Promise<void> {
    if (!this.#isTakingJobs) return;
    this.#isPaused = true;
    const job = this.kind.name;
    const outage = await this.#findOutage();
    if (outage !== undefined) {
      this.log.warn({ job, cause: outage }, 'Jobs are paused until a service is back');
      do await sleep(READY_CHECK_MS, undefined, { ref: false });
      while (this.#isWorking && (await this.#findOutage()) !== undefined);
      if (this.#isWorking) this.log.info({ job }, 'Jobs have resumed');
    } else if (performance.now() >= this.#quietUntil) {
      this.#quietUntil = performance.now() + MINUTE;
      this.log.warn({ job, cause: errorMessage(error) }, 'A job must wait, and will run again');
    }
    this.#isPaused = false;
    this.wake();
  }

  async #findOutage(): Promise<string | undefined> {
    try {
      await this.kind.checkReady?.();
      return undefined;
    } catch (error) {
      return errorMessage(error);
    }
  }
}
