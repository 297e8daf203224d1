import type { Transaction } from '../database/database.ts';

/** A kind of job. Its payload is small JSON: ids, never names or secrets. */
export interface Job<Payload extends object> {
  readonly name: string;
  /** How many run at once in one process. Each kind has its own slots, so none delays another. */
  readonly concurrency: number;
  readonly __payload?: Payload;
}

/**
 * Must be safe to run twice. A throw retries the job after `retryDelayMs`, for as long as it takes. In one
 * process, jobs of one kind with equal payloads run one after another.
 */
export type JobHandler<Payload> = (payload: Payload) => Promise<void>;

export interface EnqueueOptions {
  /** The workspace that the job is for. Groups take turns, and no group gets every slot. */
  group?: string;
}

export interface WorkOptions {
  /**
   * A cheap ping of what the handler needs, which rejects while that is down. After a handler throws
   * `UnavailableError`, no job of its kind starts until this resolves.
   */
  checkReady?(): Promise<unknown>;
}

export interface Schedule {
  readonly name: string;
  /** Runs at start-up, once a period and whenever the clock is set back, in one of the workers. */
  readonly everyMs: number;
  run(): Promise<void>;
}

export interface QueueDepth {
  name: string;
  /** Jobs that are due or running. */
  waiting: number;
  oldestAgeMs: number;
}

export interface Queue {
  /** The job exists if and only if the transaction commits, and the commit wakes a worker. */
  enqueue<Payload extends object>(
    tx: Transaction,
    job: Job<Payload>,
    payload: Payload,
    options?: EnqueueOptions,
  ): Promise<void>;
  /** Registers a handler. Call before `startWorking`. */
  work<Payload extends object>(job: Job<Payload>, handler: JobHandler<Payload>, options?: WorkOptions): void;
  /** Registers periodic work. Call before `startWorking`. */
  schedule(schedule: Schedule): void;
  startWorking(): Promise<void>;
  depths(): Promise<QueueDepth[]>;
  /** Takes no more jobs, and waits a short while for the running ones. */
  close(): Promise<void>;
}

export const LONGEST_RETRY_MS = 15_000;

/** Doubles from a second to a short ceiling, so that work resumes soon after an outage ends. */
export function retryDelayMs(failures: number): number {
  return Math.min(1000 * 2 ** (failures - 1), LONGEST_RETRY_MS);
}
