import { sql } from 'kysely';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HOUR, systemClock } from '../../src/platform/clock.ts';
import { CommitUnknownError } from '../../src/platform/database/database.ts';
import { openPostgres } from '../../src/platform/database/postgres/index.ts';
import { OperatorError, UnavailableError } from '../../src/platform/failures.ts';
import { openPgBossQueue } from '../../src/platform/queue/pg-boss/index.ts';
import { log, services } from '../contract/adapters.ts';
import { storedJobs, withBoss } from '../support/jobs.ts';
import { freePort } from '../support/services/free-port.ts';
import { createDatabase, queryPostgres } from '../support/services/postgres.ts';
import { startTcpProxy } from '../support/services/tcp-proxy.ts';

async function open() {
  const url = await createDatabase(services.postgresAdminUrl);
  await queryPostgres(url, 'create table notes (id text primary key)');
  const proxy = await startTcpProxy(url);
  onTestFinished(proxy.dispose);
  const database = await openPostgres({ url: proxy.url, log });
  onTestFinished(() => database.close());
  const ids = async () => (await queryPostgres(url, 'select id from notes order by id')).map((row) => row.id);
  return { url, proxy, database, ids };
}

const insert = (executor, id) => executor.query.insertInto('notes').values({ id }).execute();

describe('PostgreSQL', () => {
  test('an unreachable server is named without its password', async () => {
    const address = `127.0.0.1:${await freePort()}/files`;
    const error = await openPostgres({ url: `postgres://user:hunter2@${address}`, log }).catch((e) => e);
    expect(error).toBeInstanceOf(OperatorError);
    expect(error.message).toContain(`STOWAGE_DATABASE_URL (${address})`);
    expect(error.message).toContain('ECONNREFUSED');
    expect(error.message).not.toContain('hunter2');
  });

  test('a database that cannot hold every name is refused', async () => {
    const admin = services.postgresAdminUrl;
    await queryPostgres(admin, `create database latin template template0 encoding 'LATIN1'`);
    await expect(openPostgres({ url: new URL('latin', admin).href, log })).rejects.toThrow(/LATIN1.*UTF8/);
  });

  test('a commit with no answer is reported as unknown', async () => {
    const { proxy, database, ids } = await open();
    let callbacks = 0;
    const transaction = database.transaction(async (tx) => {
      await insert(tx, 'a');
      tx.afterCommit(() => callbacks++);
      proxy.loseAnswerTo('commit');
    });
    await expect(transaction).rejects.toThrow(CommitUnknownError);
    proxy.loseAnswerTo('insert into');
    await expect(insert(database, 'b')).rejects.toThrow(CommitUnknownError);
    await expect.poll(ids).toEqual(['a', 'b']);
    expect(callbacks).toBe(0);
  });

  test('a connection lost before the commit is an outage, and the next transaction works', async () => {
    const { proxy, database, ids } = await open();
    const transaction = database.transaction(async (tx) => {
      await insert(tx, 'a');
      proxy.cutAll();
      await insert(tx, 'b');
    });
    const error = await transaction.catch((failure) => failure);
    expect(error).toBeInstanceOf(UnavailableError);
    expect(error).not.toBeInstanceOf(CommitUnknownError);
    await database.transaction((tx) => insert(tx, 'c'));
    expect(await ids()).toEqual(['c']);
  });

  test.each(['disk_full', 'admin_shutdown', 'read_only_sql_transaction'])('%s is an outage', async (code) => {
    const { database } = await open();
    const raise = sql.raw(`do $$ begin raise ${code}; end $$`);
    await expect(database.transaction((tx) => raise.execute(tx.query))).rejects.toThrow(UnavailableError);
  });

  test('a transaction that swallowed a failed statement is not reported as committed', async () => {
    const { database, ids } = await open();
    const transaction = database.transaction(async (tx) => {
      await insert(tx, 'a');
      await insert(tx, 'a').catch(() => {});
    });
    await expect(transaction).rejects.toThrow(/duplicate key/);
    expect(await ids()).toEqual([]);
  });

  test('queues that start together share one schema, and one run of each period', async () => {
    const { url } = await open();
    let now = Date.now();
    let runs = 0;
    const clock = { now: () => now };
    const queues = await Promise.all([1, 2, 3, 4].map(() => openPgBossQueue({ url, clock, log })));
    const closeAll = () => Promise.all(queues.map((queue) => queue.close()));
    onTestFinished(async () => void (await closeAll()));
    const owed = async () =>
      (await storedJobs(url, 'schedule/hourly')).filter(({ state }) => state !== 'completed');
    for (const [index, queue] of queues.entries()) {
      queue.schedule({ name: 'hourly', everyMs: HOUR, run: async () => void runs++ });
      await queue.startWorking();
      await expect.poll(() => runs).toBe(index + 1);
    }

    // The ticker reads the clock once a tick, so this shows when every queue has seen the new period.
    let reads = 0;
    now += HOUR;
    clock.now = () => {
      reads++;
      return now;
    };
    await expect.poll(() => reads).toBeGreaterThan(3 * queues.length);
    await expect.poll(owed).toEqual([]);
    await closeAll();
    expect(runs).toBe(5);
  });

  test('a job that was timed before the clock of the database was set back still runs', async () => {
    const { url } = await open();
    const queue = await openPgBossQueue({ url, clock: systemClock, log });
    onTestFinished(() => queue.close());
    await withBoss(url, async (boss) => {
      await boss.createQueue('kind');
      await boss.send('kind', {}, { startAfter: new Date(Date.now() + HOUR) });
    });
    let runs = 0;
    queue.work({ name: 'kind', concurrency: 1 }, async () => void runs++);
    await queue.startWorking();
    await expect.poll(() => runs).toBe(1);
  });

  test('a worker carries on after losing its connections, and keeps no finished job', async () => {
    const { url, proxy, database } = await open();
    const queue = await openPgBossQueue({ url: proxy.url, clock: systemClock, log });
    onTestFinished(() => queue.close());
    const job = { name: 'kind', concurrency: 1 };
    let runs = 0;
    queue.work(job, async () => void runs++);
    await queue.startWorking();
    const listeners = async () => {
      const query = `select pid from pg_stat_activity where datname = current_database() and query like 'listen%'`;
      return (await queryPostgres(url, query)).map((row) => row.pid);
    };
    await expect.poll(listeners).toHaveLength(1);
    const [lost] = await listeners();
    proxy.cutAll();
    await expect.poll(async () => (await listeners()).some((pid) => pid !== lost)).toBe(true);

    await database.transaction((tx) => queue.enqueue(tx, job, {}));
    await expect.poll(() => storedJobs(url, job.name)).toEqual([]);
    expect(runs).toBe(1);
  });
});
