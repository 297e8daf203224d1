/**
 * Jobs on PostgreSQL. A commit wakes a runner in this process if one has a free slot, and otherwise the
 * other processes, by NOTIFY. That is sent after the commit, because PostgreSQL commits transactions that
 * notify strictly one at a time. A poll finds delayed jobs, retries, and any whose wake-up was lost.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { type Clock, SECOND } from '../../clock.ts';
import { createPool } from '../../database/postgres/pool.ts';
import { errorMessage, OperatorError } from '../../failures.ts';
import type { Logger } from '../../logger.ts';
import { type SingleFlight, singleFlight } from '../../single-flight.ts';
import type { JobHandler, Queue, Schedule } from '../queue.ts';
import { startTicker } from '../ticker.ts';
import { JobRunner } from './job-runner.ts';
import { JobStore, LEASE_SECONDS, SUPERVISE_SECONDS } from './job-store.ts';
import { createListener } from './listener.ts';
import { queueNameOf, ScheduleFeeder } from './schedule-feeder.ts';

const CHANNEL = 'stowage_jobs';
const POOL_SIZE = 4;
const POLL_MS = SECOND;
const GRACE_MS = 5 * SECOND;
const WARN_EVERY_MS = 30 * SECOND;

export async function openPgBossQueue(options: { url: string; clock: Clock; log: Logger }): Promise<Queue> {
  const { url, clock, log } = options;
  const pool = createPool(url, POOL_SIZE, log);
  const store = new JobStore(pool, log);
  await store.start().catch(async (error: unknown) => {
    await store.stop();
    await pool.close();
    throw new OperatorError(`Cannot set up the job queue in STOWAGE_DATABASE_URL: ${errorMessage(error)}`);
  });

  const runners = new Map<string, JobRunner>();
  const schedules: Schedule[] = [];
  const feeder = new ScheduleFeeder();
  const stops: (() => void)[] = [];
  const toAnnounce = new Set<string>();
  let working = false;
  let quietUntil = 0;

  const onStoreError = (error: unknown): void => {
    if (clock.now() < quietUntil) return;
    quietUntil = clock.now() + WARN_EVERY_MS;
    log.warn({ cause: errorMessage(error) }, 'Background work is waiting for the database');
  };
  // PostgreSQL times delays, so that skew between machines cannot shorten them. A clock set forward still counts.
  const clockLeadMs = (): number => Math.max(0, clock.now() - Date.now());
  const wake = (name: string): void => runners.get(name)?.wake();
  const listener = createListener(url, CHANNEL, wake);
  const feeding = singleFlight(() => feeder.feed(store, wake), onStoreError);
  const announcing = singleFlight(async () => {
    const names = [...toAnnounce];
    toAnnounce.clear();
    await store.notify(CHANNEL, names);
  }, onStoreError);
  const flights: SingleFlight[] = [feeding, announcing];

  function announce(name: string): void {
    const runner = working ? runners.get(name) : undefined;
    runner?.wake();
    if (runner?.hasFreeSlot) return;
    toAnnounce.add(name);
    announcing.trigger();
  }

  function addRunner(name: string, concurrency: number, handler: JobHandler<object>): void {
    runners.set(name, new JobRunner({ name, concurrency, handler, store, log, onStoreError }));
  }

  function repeat(everyMs: number, task: () => Promise<unknown>): void {
    const flight = singleFlight(async () => void (working && (await task())), onStoreError);
    const timer = setInterval(flight.trigger, everyMs);
    flights.push(flight);
    stops.push(() => clearInterval(timer));
    flight.trigger();
  }

  async function poll(): Promise<void> {
    feeding.trigger();
    if (clockLeadMs() > 0) await store.hasten(clockLeadMs());
    for (const name of await store.namesWithDueJobs()) wake(name);
  }

  return {
    async enqueue(tx, job, payload, { delayMs = 0 } = {}): Promise<void> {
      await store.add(tx, job.name, payload, delayMs > 0 ? delayMs + clockLeadMs() : 0);
      if (delayMs <= 0) tx.afterCommit(() => announce(job.name));
    },
    work: (job, handler) => addRunner(job.name, job.concurrency, handler as JobHandler<object>),
    schedule(schedule): void {
      schedules.push(schedule);
      addRunner(queueNameOf(schedule), 1, () => schedule.run());
    },
    async startWorking(): Promise<void> {
      for (const name of runners.keys()) await store.ensureQueue(name);
      working = true;
      repeat(POLL_MS, poll);
      repeat(POLL_MS, listener.connect);
      repeat(SUPERVISE_SECONDS * SECOND, () => store.supervise());
      repeat((LEASE_SECONDS / 4) * SECOND, () =>
        Promise.all([...runners.values()].map((r) => r.renewLeases())),
      );
      stops.push(
        startTicker(clock, schedules, (schedule, period) => {
          feeder.owe(schedule, period);
          feeding.trigger();
        }),
      );
    },
    depths: () => store.depths(),
    async close(): Promise<void> {
      working = false;
      for (const stop of stops) stop();
      const graceOver = sleep(GRACE_MS, undefined, { ref: false });
      await Promise.all([...runners.values()].map((runner) => runner.stop(graceOver)));
      await store.stop();
      await Promise.all(flights.map((flight) => flight.idle()));
      await Promise.all([listener.close(), pool.close()]);
    },
  };
}
