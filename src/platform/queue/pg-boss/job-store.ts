import { type Db, type JobAttempt, PgBoss, type SendOptions } from 'pg-boss';
import { DAY, SECOND } from '../../clock.ts';
import type { Transaction } from '../../database/database.ts';
import type { Pool } from '../../database/postgres/pool.ts';
import type { Logger } from '../../logger.ts';
import { singleFlight } from '../../single-flight.ts';
import { LONGEST_RETRY_MS, type QueueDepth, retryDelayMs } from '../queue.ts';
import { type JobStore, type StoredJob, storeErrorLogger } from '../runner.ts';

/** A job whose worker has been silent for this long goes to another. */
export const LEASE_SECONDS = 20;
export const UPKEEP_SECONDS = 5;
export const SCHEDULE_PREFIX = 'schedule/';
/** A longer queue is not counted job by job: pg-boss's own count is used, which is up to a minute old. */
const COUNTED_EXACTLY = 200;
/** Jobs that end within this time are deleted by one statement. */
const GATHER_FINISHED_MS = 100;

// Each limit is as long as pg-boss allows or longer than matters, so that only a lapsed lease repeats a job
// and nothing drops one. Sent with each job rather than stored with its queue, so that a release can change them.
const JOB_POLICY: SendOptions = {
  heartbeatSeconds: LEASE_SECONDS,
  expireInSeconds: (14 * DAY) / SECOND,
  retentionSeconds: (3650 * DAY) / SECOND,
  retryLimit: 2 ** 31 - 1,
  retryBackoff: true,
  retryDelay: retryDelayMs(1) / SECOND,
  retryDelayMax: LONGEST_RETRY_MS / SECOND,
  deleteAfterSeconds: 600,
};

/** The jobs in PostgreSQL. pg-boss keeps them and times their leases and retries, by the database's clock. */
export class PgBossStore implements JobStore {
  readonly onError: (error: unknown) => void;
  readonly #pool: Pool;
  readonly #boss: PgBoss;
  readonly #queues = new Map<string, Promise<void>>();
  /** A job's lease is renewed until its end is recorded, so an outage at that moment does not repeat it. */
  readonly #claimed = new Set<StoredJob>();
  readonly #finished = new Set<StoredJob>();
  readonly #recording = singleFlight(
    () => this.#recordFinished(),
    (error) => this.onError(error),
  );
  readonly #gathering = setTimeout(this.#recording.trigger, GATHER_FINISHED_MS).unref();
  #lastUpkeepAt = Number.POSITIVE_INFINITY;

  constructor(pool: Pool, log: Logger) {
    this.onError = storeErrorLogger(log);
    this.#pool = pool;
    this.#boss = new PgBoss({
      db: { executeSql: (text, values) => this.#run(text, values) },
      // Workers call `supervise` themselves, and schedules follow our clock.
      supervise: false,
      schedule: false,
      monitorIntervalSeconds: UPKEEP_SECONDS - 1,
      maintenanceIntervalSeconds: 300,
      // It would warn at every upkeep. The metrics show a backlog.
      warningQueueSize: 2 ** 31 - 1,
      registerInstance: false,
      openTelemetry: { enabled: false },
    });
    this.#boss.on('error', this.onError);
    this.#boss.on('warning', ({ message }) => log.warn(message));
  }

  /** Installs or upgrades pg-boss's schema, under its own lock. */
  async start(): Promise<void> {
    await this.#boss.start();
  }

  /** Uses the queue's own pool, so transactions that wait for it cannot starve it of connections. */
  ensureQueue(name: string): Promise<void> {
    let created = this.#queues.get(name);
    if (!created) {
      // "Stately" allows one waiting and one running, so a slow schedule neither overlaps nor piles up.
      created = this.#boss.createQueue(name, { policy: isSchedule(name) ? 'stately' : 'standard' });
      created.catch(() => this.#queues.delete(name));
      this.#queues.set(name, created);
    }
    return created;
  }

  async add(tx: Transaction, name: string, payload: object, group: string | undefined): Promise<void> {
    await this.ensureQueue(name);
    const grouping = group ? { group: { id: group } } : {};
    const db: Db = {
      executeSql: async (sql, values = []) => ({
        rows: await tx.runPrepared({ sql, isRead: false, givesRows: false }, values),
      }),
    };
    await this.#boss.send(name, payload, { ...JOB_POLICY, ...grouping, db });
  }

  /** False when a run with this id exists, or another is still waiting. */
  async addScheduled(name: string, id: string): Promise<boolean> {
    return (await this.#boss.send(name, {}, { ...JOB_POLICY, id })) !== null;
  }

  async claim(name: string, batchSize: number, ignoreGroups: string[]): Promise<StoredJob[]> {
    const fetched = await this.#boss.fetch(name, { batchSize, ignoreGroups });
    return fetched.map(({ id, data, groupId, retryCount }) => {
      const job = { id, name, payload: JSON.stringify(data), group: groupId ?? null, failures: retryCount };
      this.#claimed.add(job);
      return job;
    });
  }

  finish(job: StoredJob): void {
    this.#finished.add(job);
    if (isSchedule(job.name)) this.#recording.trigger();
    else if (this.#finished.size === 1) this.#gathering.refresh();
  }

  /** If this fails, the lease lapses to the same effect. */
  async retryLater(job: StoredJob): Promise<void> {
    if (this.#claimed.delete(job)) await this.#boss.fail(job.name, attemptOf(job));
  }

  async renewLeases(): Promise<void> {
    this.#recording.trigger();
    for (const [name, jobs] of byName(this.#claimed)) await this.#boss.touch(name, jobs.map(attemptOf));
  }

  /** Frees the jobs of dead workers, and those that were timed before the database's clock was set back. */
  async upkeep(): Promise<void> {
    const now = await this.#now();
    if (now < this.#lastUpkeepAt) for (const name of this.#queues.keys()) await this.#freeStranded(name);
    this.#lastUpkeepAt = now;
    // First, or after an outage this process's own running jobs would look dead.
    await this.renewLeases();
    await this.#boss.supervise();
  }

  async depths(): Promise<QueueDepth[]> {
    const depths: QueueDepth[] = [];
    for (const { name } of await this.#boss.getQueues()) {
      const oldest = isSchedule(name) ? [] : await this.#boss.findJobs(name, { limit: COUNTED_EXACTLY });
      if (oldest.length === 0) continue;
      const now = await this.#now();
      const dueSince = oldest.map((job) => job.startAfter.getTime()).filter((time) => time <= now);
      const [counts] =
        oldest.length < COUNTED_EXACTLY ? [] : await this.#boss.getQueueStats(name, { force: true });
      const waiting = Math.max(dueSince.length, counts ? counts.readyCount + counts.activeCount : 0);
      depths.push({ name, waiting, oldestAgeMs: now - Math.min(now, ...dueSince) });
    }
    return depths;
  }

  async notify(channel: string, messages: string[]): Promise<void> {
    await this.#run('select pg_notify($1, message) from unnest($2::text[]) as message', [channel, messages]);
  }

  /** Jobs that are still running are handed back for another process. */
  async stop(): Promise<void> {
    this.#recording.trigger();
    await this.#recording.idle();
    await Promise.all([...this.#claimed].map((job) => this.retryLater(job).catch(this.onError)));
    await this.#boss.stop({ graceful: false });
  }

  async #recordFinished(): Promise<void> {
    for (const [name, jobs] of byName(this.#finished)) {
      // A scheduled run is kept for a while: its id stops the other processes from adding it again.
      await this.#boss[isSchedule(name) ? 'complete' : 'deleteJob'](name, jobs.map(attemptOf));
      for (const job of jobs) for (const set of [this.#claimed, this.#finished]) set.delete(job);
    }
    if (this.#finished.size > 0) this.#gathering.refresh();
  }

  async #freeStranded(name: string): Promise<void> {
    const jobs = await this.#boss.findJobs(name, { queued: true, limit: 100_000 });
    const now = await this.#now();
    for (const { id, startAfter } of jobs) {
      if (startAfter.getTime() > now + LONGEST_RETRY_MS)
        await this.#boss.update(name, undefined, { id, startAfter: new Date(now) });
    }
  }

  async #now(): Promise<number> {
    return (await this.#run('select now()')).rows[0].now.getTime();
  }

  async #run(text: string, values?: unknown[]): ReturnType<Db['executeSql']> {
    const connection = await this.#pool.connect();
    // pg-boss sends whole transactions as one text, and a failure leaves the session inside one.
    let discard = true;
    try {
      const result = await connection.run(text, values);
      discard = false;
      return result;
    } finally {
      connection.release({ discard });
    }
  }
}

function isSchedule(name: string): boolean {
  return name.startsWith(SCHEDULE_PREFIX);
}

/** With this in place of an id, pg-boss leaves alone a job that has been claimed again since. */
function attemptOf({ id, failures }: StoredJob): JobAttempt {
  return { id, retryCount: failures };
}

function byName(jobs: Set<StoredJob>): [string, StoredJob[]][] {
  const all = [...jobs];
  return [...new Set(all.map((job) => job.name))].map((name) => [
    name,
    all.filter((job) => job.name === name),
  ]);
}
