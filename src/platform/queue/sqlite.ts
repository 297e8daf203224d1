/**
 * Jobs in a table of the SQLite file. Only one server uses the file, so claims are kept in memory, and after
 * a crash every row is simply due again. A commit hands its job straight to an idle runner, and a poll finds
 * retries and the jobs that commands add.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { type RawBuilder, type SqlBool, sql } from 'kysely';
import { type Clock, SECOND } from '../clock.ts';
import type { Database } from '../database/database.ts';
import { prepared } from '../database/prepared.ts';
import type { Tables } from '../database/tables/index.ts';
import { newId } from '../ids.ts';
import type { Logger } from '../logger.ts';
import { singleFlight } from '../single-flight.ts';
import { LONGEST_RETRY_MS, type Queue, retryDelayMs, type Schedule } from './queue.ts';
import { runSchedules } from './run-schedules.ts';
import { type JobStore, Runner, storeErrorLogger } from './runner.ts';

const POLL_MS = 500;
const GRACE_MS = 10 * SECOND;
/** Each claim has to step over the finished rows, so they are not left to pile up until the next poll. */
const MAX_FINISHED = 50;

/** A retry that is further off than any can be was timed before the clock was set back. */
function isDue(now: number): RawBuilder<SqlBool> {
  return sql`(failures = 0 or run_at <= ${now} or run_at > ${now} + ${sql.lit(LONGEST_RETRY_MS)})`;
}

function inList(json: string): RawBuilder<string> {
  return sql`(select value from json_each(${json}))`;
}

const insertJob = prepared((db, job: Tables['jobs']) => db.query.insertInto('jobs').values(job));

const selectDue = prepared(
  (db, due: { name: string; now: number; limit: number; claimed: string; skipped: string }) =>
    db.query
      .selectFrom('jobs')
      .select(['id', 'name', 'payload', 'group_id as group', 'failures'])
      .where('name', '=', due.name)
      .where('id', 'not in', inList(due.claimed))
      .where((where) => where('group_id', 'is', null).or('group_id', 'not in', inList(due.skipped)))
      .where(isDue(due.now))
      .orderBy('run_at')
      .limit(due.limit),
);

const deleteJobs = prepared((db, { ids }: { ids: string }) =>
  db.query.deleteFrom('jobs').where('id', 'in', inList(ids)),
);

export function openSqliteQueue({ db, clock, log }: { db: Database; clock: Clock; log: Logger }): Queue {
  const runners = new Map<string, Runner>();
  const schedules: Schedule[] = [];
  let poller: NodeJS.Timeout | undefined;
  let stopSchedules: (() => Promise<void>) | undefined;
  const claimed = new Set<string>();
  /** Deleted together, to save commits: a job that runs again after a crash does no harm. */
  const finished: string[] = [];
  const onError = storeErrorLogger(log);

  const deleting = singleFlight(async () => {
    const count = finished.length;
    if (count === 0) return;
    await deleteJobs(db, { ids: JSON.stringify(finished) });
    for (const id of finished.splice(0, count)) claimed.delete(id);
  }, onError);

  function deleteFinished(): Promise<void> {
    deleting.trigger();
    return deleting.idle();
  }

  const store: JobStore = {
    async claim(name, limit, skippedGroups) {
      if (finished.length >= MAX_FINISHED) await deleteFinished();
      const lists = { claimed: JSON.stringify([...claimed]), skipped: JSON.stringify(skippedGroups) };
      const jobs = await selectDue(db, { name, now: clock.now(), limit, ...lists });
      for (const { id } of jobs) claimed.add(id);
      return jobs;
    },
    finish: ({ id }) => void finished.push(id),
    async retryLater({ id, failures }) {
      const retry = { failures: failures + 1, run_at: clock.now() + retryDelayMs(failures + 1) };
      const postponing = db.query.updateTable('jobs').set(retry).where('id', '=', id).execute();
      // If even that fails the row stays due, so pause rather than spin on it.
      await postponing.catch(() => sleep(POLL_MS));
      claimed.delete(id);
    },
    onError,
  };

  return {
    async enqueue(tx, { name }, payload, { group } = {}) {
      const job = { id: newId(), name, payload: JSON.stringify(payload), failures: 0 };
      await insertJob(tx, { group_id: group ?? null, run_at: clock.now(), ...job });
      tx.afterCommit(() => {
        const runner = runners.get(name);
        if (!runner?.isReadyForNewJob || claimed.has(job.id)) return runner?.wake(group);
        claimed.add(job.id);
        runner.place({ group: group ?? null, ...job });
      });
    },
    work(job, handler, options) {
      runners.set(job.name, new Runner(store, log, { ...job, ...options, handler }));
    },
    schedule: (schedule) => void schedules.push(schedule),
    async startWorking() {
      for (const runner of runners.values()) runner.start();
      poller = setInterval(() => {
        deleting.trigger();
        for (const runner of runners.values()) runner.wake();
      }, POLL_MS);
      stopSchedules = runSchedules(clock, log, schedules);
    },
    async depths() {
      await deleteFinished();
      const now = clock.now();
      const rows = await db.query
        .selectFrom('jobs')
        .select(({ fn }) => ['name', fn.countAll<number>().as('waiting'), fn.min('run_at').as('oldest')])
        .where(isDue(now))
        .groupBy('name')
        .execute();
      return rows.map(({ name, waiting, oldest }) => ({
        name,
        waiting,
        oldestAgeMs: Math.max(0, now - oldest),
      }));
    },
    async close() {
      clearInterval(poller);
      const ended = Promise.all([...[...runners.values()].map((runner) => runner.stop()), stopSchedules?.()]);
      await Promise.race([ended, sleep(GRACE_MS, undefined, { ref: false })]);
      await deleteFinished();
    },
  };
}
