import { type Job as BossJob, type Db, fromKysely, PgBoss, type SendOptions } from 'pg-boss';
import { DAY, SECOND } from '../../clock.ts';
import type { Transaction } from '../../database/database.ts';
import type { Pool } from '../../database/postgres/pool.ts';
import { errorMessage } from '../../failures.ts';
import type { Logger } from '../../logger.ts';
import { type QueueDepth, retryDelayMs } from '../queue.ts';

/** A job whose worker has been silent for this long goes to another. */
export const LEASE_SECONDS = 20;
export const SUPERVISE_SECONDS = 5;
export const SCHEDULE_PREFIX = 'schedule/';

// Sent with each job rather than stored with its queue, so that a later version can change them.
const JOB_POLICY: SendOptions = {
  heartbeatSeconds: LEASE_SECONDS,
  expireInSeconds: DAY / SECOND,
  retentionSeconds: (3650 * DAY) / SECOND,
  retryLimit: 2 ** 31 - 1,
  retryBackoff: true,
  retryDelay: retryDelayMs(1) / SECOND,
  retryDelayMax: retryDelayMs(Number.POSITIVE_INFINITY) / SECOND,
  deleteAfterSeconds: 600,
};

const DUE = `state < 'active' and not blocked and start_after <= now()`;

export type ClaimedJob = BossJob<object>;

/** The jobs in PostgreSQL. pg-boss keeps them, with their claims, retries and retention. */
export class JobStore {
  readonly #pool: Pool;
  readonly #boss: PgBoss;
  readonly #queues = new Map<string, Promise<void>>();

  constructor(pool: Pool, log: Logger) {
    this.#pool = pool;
    this.#boss = new PgBoss({
      db: { executeSql: (text, values) => this.#run(text, values) },
      // Workers call `supervise` themselves, and schedules follow our clock.
      supervise: false,
      schedule: false,
      monitorIntervalSeconds: SUPERVISE_SECONDS - 1,
      maintenanceIntervalSeconds: 300,
      registerInstance: false,
      openTelemetry: { enabled: false },
    });
    this.#boss.on('error', (error) => log.warn({ cause: errorMessage(error) }, 'Queue upkeep failed'));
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

  async add(tx: Transaction, name: string, payload: object, delayMs: number): Promise<void> {
    await this.ensureQueue(name);
    const startAfter = delayMs > 0 ? Math.ceil(delayMs) / SECOND : undefined;
    await this.#boss.send(name, payload, { ...JOB_POLICY, startAfter, db: fromKysely(tx.query) });
  }

  /** False when a run with this id exists, or another is still waiting. */
  async addScheduled(name: string, id: string): Promise<boolean> {
    return (await this.#boss.send(name, {}, { ...JOB_POLICY, id })) !== null;
  }

  claim(name: string, limit: number): Promise<ClaimedJob[]> {
    return this.#boss.fetch(name, { batchSize: limit });
  }

  async renew(name: string, jobs: ClaimedJob[]): Promise<void> {
    await this.#boss.touch(name, jobs);
  }

  /** A scheduled run is kept for a while: its id stops the other processes from adding it again. */
  async finish(name: string, jobs: ClaimedJob[]): Promise<void> {
    await (isSchedule(name) ? this.#boss.complete(name, jobs) : this.#boss.deleteJob(name, jobs));
  }

  async retryLater(name: string, jobs: ClaimedJob[]): Promise<void> {
    await this.#boss.fail(name, jobs);
  }

  /** Frees the jobs of dead workers, and removes finished ones. */
  supervise(): Promise<void> {
    return this.#boss.supervise();
  }

  /** Makes due at once the jobs that would be within this time. */
  async hasten(withinMs: number): Promise<void> {
    await this.#run(
      `update pgboss.job set start_after = now()
       where state < 'active' and start_after > now() and start_after <= now() + $1 * interval '1 ms'`,
      [withinMs],
    );
  }

  async namesWithDueJobs(): Promise<string[]> {
    const { rows } = await this.#run(
      `select name from pgboss.queue q where exists (select from pgboss.job where name = q.name and ${DUE})`,
    );
    return rows.map((row) => row.name);
  }

  async depths(): Promise<QueueDepth[]> {
    const { rows } = await this.#run(
      `select name, count(*) as waiting,
         greatest(0, round(extract(epoch from now() - min(start_after)) * 1000)::bigint) as "oldestAgeMs"
       from pgboss.job where (state = 'active' or ${DUE}) and not starts_with(name, $1)
       group by name order by name`,
      [SCHEDULE_PREFIX],
    );
    return rows;
  }

  async notify(channel: string, names: string[]): Promise<void> {
    await this.#run('select pg_notify($1, name) from unnest($2::text[]) as name', [channel, names]);
  }

  stop(): Promise<void> {
    return this.#boss.stop({ graceful: false });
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
