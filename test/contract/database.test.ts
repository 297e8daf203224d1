import fc from 'fast-check';
import { sql } from 'kysely';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import type { Database } from '../../src/platform/database/database.ts';
import { prepared } from '../../src/platform/database/prepared.ts';
import { newDatabase } from './adapters.ts';

let database: Database;

beforeAll(async () => {
  ({ database } = await newDatabase());
  await database.transaction(async (tx) => {
    await tx.lock('migrations');
    await tx.query.schema
      .createTable('notes')
      .addColumn('id', 'text', (column) => column.primaryKey())
      .addColumn('body', 'text')
      .addColumn('amount', 'bigint')
      .execute();
  });
});
afterAll(() => database.close());
beforeEach(() => database.transaction((tx) => tx.query.deleteFrom('notes').execute()));

const insert = (executor, row) => executor.query.insertInto('notes').values(row).execute();
const read = (executor, id) =>
  executor.query.selectFrom('notes').selectAll().where('id', '=', id).executeTakeFirst();
const ids = async () =>
  (await database.query.selectFrom('notes').select('id').orderBy('id').execute()).map((row) => row.id);

test('text, safe integers and null come back as they went in', async () => {
  const text = fc.string({ unit: 'binary' }).filter((value) => !value.includes('\0'));
  const row = fc.record({ id: fc.uuid(), body: fc.option(text), amount: fc.option(fc.maxSafeInteger()) });
  const property = fc.asyncProperty(row, async (values) => {
    await insert(database, values);
    expect(await read(database, values.id)).toEqual({ ...values });
    await database.query.deleteFrom('notes').execute();
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('counts and sums are numbers', async () => {
  await insert(database, [
    { id: 'a', amount: 2 ** 40 },
    { id: 'b', amount: 2 },
  ]);
  const totals = database.query
    .selectFrom('notes')
    .select(({ fn }) => [fn.countAll().as('count'), fn.sum('amount').as('sum'), fn.max('amount').as('max')]);
  expect(await totals.executeTakeFirst()).toEqual({ count: 2, sum: 2 ** 40 + 2, max: 2 ** 40 });
});

test.each([true, new Date(0), 1.5, 2 ** 53, 10n, 'a\0b', Buffer.from('a')])(
  'a value that a driver would alter is refused: %o',
  async (body) => {
    await expect(insert(database, { id: 'a', body })).rejects.toThrow(TypeError);
    await expect(database.transaction((tx) => insert(tx, { id: 'a', body }))).rejects.toThrow(TypeError);
    expect(await ids()).toEqual([]);
  },
);

test('writes report the rows they changed, and can return them', async () => {
  await insert(database, [{ id: 'a' }, { id: 'b' }]);
  const update = (id) => database.query.updateTable('notes').set({ amount: 1 }).where('id', '=', id);
  expect((await update('a').executeTakeFirst()).numUpdatedRows).toBe(1n);
  expect((await update('z').executeTakeFirst()).numUpdatedRows).toBe(0n);
  expect(await update('b').returning(['id', 'amount']).execute()).toEqual([{ id: 'b', amount: 1 }]);
  const repeat = database.query.insertInto('notes').values({ id: 'a' });
  const ignored = await repeat.onConflict((conflict) => conflict.doNothing()).executeTakeFirst();
  expect(ignored.numInsertedOrUpdatedRows).toBe(0n);
});

test('a transaction sees its own writes, and its callbacks run after the commit', async () => {
  let seenAfterCommit: unknown;
  const result = await database.transaction(async (tx) => {
    await Promise.all([insert(tx, { id: 'a', amount: 7 }), insert(tx, { id: 'b' })]);
    tx.afterCommit(() => {
      seenAfterCommit = ids();
    });
    expect(seenAfterCommit).toBeUndefined();
    return (await read(tx, 'a')).amount;
  });
  expect(result).toBe(7);
  expect(await seenAfterCommit).toEqual(['a', 'b']);
});

test('a throw undoes its own transaction, and no other', async () => {
  const failure = new Error('changed my mind');
  const committed: string[] = [];
  const write = (id, finish) =>
    database.transaction(async (tx) => {
      await insert(tx, { id });
      tx.afterCommit(() => committed.push(id));
      await finish(tx);
    });
  const outcomes = await Promise.allSettled([
    write('a', () => {}),
    write('b', () => Promise.reject(failure)),
    write('c', (tx) => insert(tx, { id: 'c' })),
    write('d', () => {}),
  ]);
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'rejected', 'fulfilled']);
  expect(outcomes[1].reason).toBe(failure);
  expect(await ids()).toEqual(['a', 'd']);
  expect(committed.sort()).toEqual(['a', 'd']);
});

test('a lock makes read-then-write exact', async () => {
  await insert(database, { id: 'a', amount: 0 });
  const increment = () =>
    database.transaction(async (tx) => {
      await tx.lock('counter');
      const { amount } = await read(tx, 'a');
      await tx.query
        .updateTable('notes')
        .set({ amount: amount + 1 })
        .execute();
    });
  await Promise.all(Array.from({ length: 50 }, increment));
  expect((await read(database, 'a')).amount).toBe(50);
});

test('transactions that lock in opposite orders both commit, once', async () => {
  let commits = 0;
  const lockBoth = (first, second) =>
    database.transaction(async (tx) => {
      await tx.lock(first);
      tx.afterCommit(() => commits++);
      await insert(tx, { id: first });
      await tx.lock(second);
    });
  await Promise.all([lockBoth('a', 'b'), lockBoth('b', 'a')]);
  expect([await ids(), commits]).toEqual([['a', 'b'], 2]);
});

test('a transaction cannot be used after it ends', async () => {
  const ended = await database.transaction(async (tx) => tx);
  await expect(insert(ended, { id: 'a' })).rejects.toThrow();
  expect(await ids()).toEqual([]);
});

test('schema changes are undone with their transaction, and tables can be listed', async () => {
  const tableNames = async (executor) => (await executor.query.introspection.getTables()).map((t) => t.name);
  const change = database.transaction(async (tx) => {
    await sql`create table drafts (id text)`.execute(tx.query);
    expect(await tableNames(tx)).toContain('drafts');
    throw new Error('undo');
  });
  await expect(change).rejects.toThrow('undo');
  expect(await tableNames(database)).toContain('notes');
  expect(await tableNames(database)).not.toContain('drafts');
});

const insertNote = prepared((db, row) => db.query.insertInto('notes').values(row));
const selectNote = prepared((db, { id }) => db.query.selectFrom('notes').selectAll().where('id', '=', id));

test.each(['the commit', 'a read'])(
  'a prepared write that fails before %s undoes the transaction, with its own error',
  async (next) => {
    let isCommitted = false;
    const attempt = database.transaction(async (tx) => {
      tx.afterCommit(() => {
        isCommitted = true;
      });
      for (const id of ['a', 'a', 'b']) await insertNote(tx, { id });
      if (next === 'a read') await selectNote(tx, { id: 'b' });
    });
    await expect(attempt).rejects.toThrow(/unique/i);
    expect([isCommitted, await ids()]).toEqual([false, []]);
    const written = await database.transaction(async (tx) => {
      await insertNote(tx, { id: 'c' });
      return selectNote(tx, { id: 'c' });
    });
    expect(written).toMatchObject([{ id: 'c' }]);
  },
);

test('prepared reads go on, on every connection, after a migration has added a column', async () => {
  await insertNote(database, { id: 'a' });
  const readMany = () => Promise.all(Array.from({ length: 30 }, () => selectNote(database, { id: 'a' })));
  await readMany();
  await database.transaction((tx) => sql`alter table notes add column later text`.execute(tx.query));
  try {
    expect(await database.transaction((tx) => selectNote(tx, { id: 'a' }))).toMatchObject([{ later: null }]);
    for (const rows of await readMany()) expect(rows).toMatchObject([{ id: 'a', later: null }]);
  } finally {
    await database.transaction((tx) => sql`alter table notes drop column later`.execute(tx.query));
  }
});
