/**
 * Jobs in a table of the SQLite file. Only one server uses the file, so which jobs are running is kept in
 * memory, and after a crash every row is simply due again. The commit that makes a job hands it straight to
 * its lane; the poll finds delayed jobs, and those that commands in other processes add.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Clock } from '../../clock.ts';
import type { Database, Transaction } from '../../database/database.ts';
import { prepared } from '../../database/prepared.ts';
import type { Tables } from '../../database/tables/index.ts';
import { newId } from '../../ids.ts';
import type { Logger } from '../../logger.ts';
import {
  type Job,
  type JobHandler,
  type Queue,
  type QueueDepth,
  retryDelayMs,
  type Schedule,
} from '../queue.ts';
import { runSchedules } from '../run-schedules.ts';
import { Lane, MAX_READY, type StoredJob } from './lane.ts';

const POLL_MS = 500;
const CLOSE_WAIT_MS = 10_000;

const insertJob = prepared((db, job: Tables['jobs']) => db.query.insertInto('jobs').values(job));

const selectDue = prepared((db, due: { name: string; now: number; limit: number }) =>
  db.query
    .selectFrom('jobs')
    .select(['id', 'payload', 'failures'])
    .where('name', '=', due.name)
    .where('run_at', '<=', due.now)
    .orderBy('run_at')
    .limit(due.limit),
);

const deleteJob = prepared((db, job: { id: string }) => db.query.deleteFrom('jobs').where('id', '=', job.id));

export class SqliteQueue implements Queue {
  readonly #db: Database;
  readonly #clock: Clock;
  readonly #log: Logger;
  readonly #lanes = new Map<string, Lane>();
  readonly #schedules: Schedule[] = [];
  /** Deleted together at the next poll: a job that runs again after a crash does no harm. */
  #done: { lane: Lane; id: string }[] = [];
  /** Set while working. */
  #stop: (() => Promise<void>) | undefined;

  constructor({ db, clock, log }: { db: Database; clock: Clock; log: Logger }) {
    this.#db = db;
    this.#clock = clock;
    this.#log = log;
  }

  async enqueue<Payload extends object>(
    tx: Transaction,
    { name }: Job<Payload>,
    payload: Payload,
    { delayMs = 0 }: { delayMs?: number } = {},
  ): Promise<void> {
    const job = { id: newId(), name, payload: JSON.stringify(payload), failures: 0 };
    await insertJob(tx, { ...job, run_at: this.#clock.now() + Math.ceil(delayMs) });
    const lane = this.#lanes.get(name);
    if (lane === undefined || delayMs > 0) return;
    tx.afterCommit(() => {
      // Behind a backlog a new job waits its turn in the table.
      if (!lane.overflowed) lane.offer(job);
      this.#fill(lane);
    });
  }

  work<Payload extends object>({ name, concurrency }: Job<Payload>, handler: JobHandler<Payload>): void {
    this.#lanes.set(name, new Lane(name, concurrency, handler));
  }

  schedule(schedule: Schedule): void {
    this.#schedules.push(schedule);
  }

  async startWorking(): Promise<void> {
    const poller = setInterval(() => this.#poll(), POLL_MS);
    const stopSchedules = runSchedules(this.#clock, this.#log, this.#schedules);
    this.#stop = () => {
      clearInterval(poller);
      return stopSchedules();
    };
    await this.#poll();
  }

  async depths(): Promise<QueueDepth[]> {
    await this.#deleteDone();
    const now = this.#clock.now();
    const rows = await this.#db.query
      .selectFrom('jobs')
      .select(({ fn }) => ['name', fn.countAll<number>().as('waiting'), fn.min('run_at').as('oldest')])
      .where('run_at', '<=', now)
      .groupBy('name')
      .execute();
    return rows.map(({ name, waiting, oldest }) => ({ name, waiting, oldestAgeMs: now - oldest }));
  }

  async close(): Promise<void> {
    const schedules = this.#stop?.();
    this.#stop = undefined;
    const jobs = [...this.#lanes.values()].flatMap((lane) => [...lane.running]);
    const running = Promise.all([...jobs, schedules]);
    await Promise.race([running, sleep(CLOSE_WAIT_MS, undefined, { ref: false })]);
    await this.#deleteDone();
  }

  async #poll(): Promise<void> {
    await this.#deleteDone();
    for (const lane of this.#lanes.values()) await this.#load(lane);
  }

  async #load(lane: Lane): Promise<void> {
    if (!lane.isDrained && lane.overflowed) return;
    try {
      const limit = lane.known.size + MAX_READY;
      lane.overflowed = false;
      const due = await selectDue(this.#db, { name: lane.name, now: this.#clock.now(), limit });
      if (due.length === limit) lane.overflowed = true;
      for (const job of due) lane.offer(job);
      this.#fill(lane);
    } catch (err) {
      if (this.#stop) this.#log.warn({ err }, 'Could not look for jobs');
    }
  }

  #fill(lane: Lane): void {
    if (this.#stop === undefined) return;
    for (let job = lane.take(); job !== undefined; job = lane.take()) {
      const run = this.#run(lane, job).finally(() => {
        lane.running.delete(run);
        this.#fill(lane);
      });
      lane.running.add(run);
    }
    if (lane.overflowed && lane.isDrained) void this.#load(lane);
  }

  async #run(lane: Lane, { id, payload, failures }: StoredJob): Promise<void> {
    try {
      await lane.handler(JSON.parse(payload) as never);
      this.#done.push({ lane, id });
    } catch (err) {
      this.#log.warn({ err, job: lane.name, failures: failures + 1 }, 'A job failed, and will run again');
      const retry = { failures: failures + 1, run_at: this.#clock.now() + retryDelayMs(failures + 1) };
      const postponing = this.#db.query.updateTable('jobs').set(retry).where('id', '=', id).execute();
      // If even that fails the row stays due, so pause rather than spin on it.
      await postponing.catch(() => sleep(POLL_MS));
      lane.known.delete(id);
    }
  }

  async #deleteDone(): Promise<void> {
    const done = this.#done;
    if (done.length === 0) return;
    this.#done = [];
    try {
      await this.#db.transaction(async (tx) => {
        for (const { id } of done) await deleteJob(tx, { id });
      });
      for (const { lane, id } of done) lane.known.delete(id);
    } catch {
      this.#done = done.concat(this.#done);
    }
  }
}
