/**
 * Jobs on PostgreSQL. A commit wakes a runner in this process if it has room, and otherwise the other
 * processes, by NOTIFY. That is sent after the commit, because PostgreSQL commits transactions that notify
 * strictly one at a time. A poll finds retries, and any job whose wake-up was lost.
 *
 * pg-boss's own workers are not used: they either wait for the slowest job of a batch, or each send a query
 * at every wake-up.
 */
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { v5 as uuidFromName } from 'uuid';
import { type Clock, SECOND } from '../../clock.ts';
import { createPool } from '../../database/postgres/pool.ts';
import { errorMessage, OperatorError } from '../../failures.ts';
import type { Logger } from '../../logger.ts';
import { singleFlight } from '../../single-flight.ts';
import type { Queue, Schedule } from '../queue.ts';
import { startTicker } from '../run-schedules.ts';
import { Runner } from '../runner.ts';
import { LEASE_SECONDS, PgBossStore, SCHEDULE_PREFIX, UPKEEP_SECONDS } from './job-store.ts';
import { createListener } from './listener.ts';

const CHANNEL = 'stowage_jobs';
const ID_NAMESPACE = '6f1c9a52-3f0e-4d55-9b3a-8a6a1d0c7e41';
const POOL_SIZE = 4;
const POLL_MS = SECOND;
const GRACE_MS = 5 * SECOND;

export async function openPgBossQueue(options: { url: string; clock: Clock; log: Logger }): Promise<Queue> {
  const { url, clock, log } = options;
  const pool = createPool(url, POOL_SIZE, log);
  const store = new PgBossStore(pool, log);
  await store.start().catch(async (error: unknown) => {
    await store.stop();
    await pool.close();
    throw new OperatorError(`Cannot set up the job queue in STOWAGE_DATABASE_URL: ${errorMessage(error)}`);
  });

  const runners = new Map<string, Runner>();
  const schedules: Schedule[] = [];
  const stops: (() => void)[] = [];
  /** Each is the name of a kind of job, a space, and a group. */
  const toAnnounce = new Set<string>();
  /** A period that falls in an outage stays here until the database is back. */
  const owedPeriods = new Map<string, number>();
  const latestPeriods = new Map<string, number>();

  const listener = createListener(url, CHANNEL, (message) => {
    const [name = '', group] = message.split(' ');
    runners.get(name)?.wake(group);
  });
  const announcing = singleFlight(async () => {
    const messages = [...toAnnounce];
    toAnnounce.clear();
    await store.notify(CHANNEL, messages);
  }, store.onError);
  const scheduling = singleFlight(addScheduledRuns, store.onError);
  const flights = [announcing, scheduling];

  /** Every worker offers each period under the same id, so one job results. */
  async function addScheduledRuns(): Promise<void> {
    for (const [name, period] of [...owedPeriods]) {
      const added = await store.addScheduled(name, uuidFromName(`${name} ${period}`, ID_NAMESPACE));
      const latest = latestPeriods.get(name) ?? period;
      // At start-up, and while a clock that was set back repeats periods, a run is due even if one has had this id.
      if (!added && period <= latest) await store.addScheduled(name, randomUUID());
      latestPeriods.set(name, Math.max(latest, period));
      if (owedPeriods.get(name) === period) owedPeriods.delete(name);
      runners.get(name)?.wake();
    }
  }

  function repeat(everyMs: number, task: () => unknown): void {
    const flight = singleFlight(async () => void (stops.length > 0 && (await task())), store.onError);
    const timer = setInterval(flight.trigger, everyMs);
    flights.push(flight);
    stops.push(() => clearInterval(timer));
    flight.trigger();
  }

  /** A poll is a query for each runner, so those of schedules, which are seldom in a hurry, get fewer. */
  function poll(kind: 'jobs' | 'schedules'): void {
    for (const [name, runner] of runners)
      if (name.startsWith(SCHEDULE_PREFIX) === (kind === 'schedules')) runner.wake();
  }

  return {
    async enqueue(tx, { name }, payload, { group } = {}) {
      await store.add(tx, name, payload, group);
      tx.afterCommit(() => {
        runners.get(name)?.wake(group);
        if (runners.get(name)?.hasRoom) return;
        toAnnounce.add(`${name} ${group ?? ''}`);
        announcing.trigger();
      });
    },
    work(job, handler, options) {
      runners.set(job.name, new Runner(store, log, { ...job, ...options, handler }));
    },
    schedule(schedule) {
      schedules.push(schedule);
      const name = SCHEDULE_PREFIX + schedule.name;
      runners.set(name, new Runner(store, log, { name, concurrency: 1, handler: () => schedule.run() }));
    },
    async startWorking() {
      for (const name of runners.keys()) await store.ensureQueue(name);
      for (const runner of runners.values()) runner.start();
      repeat(POLL_MS, () => poll('jobs'));
      repeat(POLL_MS, scheduling.trigger);
      repeat(POLL_MS, listener.connect);
      repeat(UPKEEP_SECONDS * SECOND, () => store.upkeep().then(() => poll('schedules')));
      // Also by itself, so that a slow upkeep lets no lease lapse.
      repeat((LEASE_SECONDS / 4) * SECOND, () => store.renewLeases());
      stops.push(
        startTicker(clock, schedules, ({ name }, period) => {
          owedPeriods.set(SCHEDULE_PREFIX + name, period);
          scheduling.trigger();
        }),
      );
    },
    depths: () => store.depths(),
    async close() {
      for (const stop of stops.splice(0)) stop();
      const ended = Promise.all([...runners.values()].map((runner) => runner.stop()));
      await Promise.race([ended, sleep(GRACE_MS, undefined, { ref: false })]);
      await store.stop();
      await Promise.all(flights.map((flight) => flight.idle()));
      await Promise.all([listener.close(), pool.close()]);
    },
  };
}
