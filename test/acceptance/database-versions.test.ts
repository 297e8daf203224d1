import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { migrate } from '../../src/platform/database/migrate.ts';
import { MIGRATIONS } from '../../src/platform/database/migrations/index.ts';
import { openPostgres } from '../../src/platform/database/postgres/index.ts';
import { openSqlite } from '../../src/platform/database/sqlite/index.ts';
import { isScaled } from '../support/stack.ts';
import { Stowage, startStowage } from '../support/stowage.ts';

const NAMES = Object.keys(MIGRATIONS);
const OLDER = Object.fromEntries(Object.entries(MIGRATIONS).slice(0, 2));
const TABLES = isScaled
  ? `select schemaname, tablename from pg_tables where schemaname in ('public', 'pgboss') order by 1, 2`
  : 'select name, sql from sqlite_master order by name';

async function notYetStarted() {
  const stowage = await new Stowage().prepare();
  onTestFinished(() => stowage.dispose());
  return stowage;
}

/** A server whose database another version of Stowage made. */
async function withDatabaseAt(migrations) {
  const stowage = await notYetStarted();
  mkdirSync(stowage.dataDir, { mode: 0o700 });
  const database = isScaled
    ? await openPostgres({ url: stowage.env.STOWAGE_DATABASE_URL, log: pino({ level: 'silent' }) })
    : openSqlite(join(stowage.dataDir, 'stowage.db'));
  await migrate(database, { now: Date.now(), migrations });
  await database.close();
  return stowage;
}

const applied = async (stowage) =>
  (await stowage.sql('select name from migrations order by name')).map((row) => row.name);
const snapshots = (stowage) => readdirSync(stowage.dataDir).filter((name) => name.startsWith('stowage-at-'));

test.each([
  ['no', notYetStarted],
  ['an older', () => withDatabaseAt(OLDER)],
])('commands that start together with %s database all succeed', async (_, prepare) => {
  const stowage = await prepare();
  await Promise.all([1, 2, 3].map(() => stowage.json(['init'])));
  expect(await applied(stowage)).toEqual(NAMES);
  expect(await stowage.sql('select id from workspaces')).toHaveLength(3);
});

test('an upgrade counts erased submissions, and notes the keys that no label would give', async () => {
  const stowage = await withDatabaseAt(Object.fromEntries(Object.entries(MIGRATIONS).slice(0, 7)));
  const fields = [
    { key: 'resume', label: 'Résumé' },
    { key: 'files-2', label: '照片' },
    { key: 'id_card', label: 'Passport' },
  ];
  await stowage.sql(`
    insert into intakes (id, workspace_id, project_id, slug, name, state, access_mode, allowed_emails, folder_path,
      upload_fields, retired_fields, unsubmitted_days, unsubmitted_bytes, branding, questions, notify_owner,
      created_by, submission_count, created_at, updated_at)
    values ('i', 'w', 'p', 's', 'n', 'active', 'public', '[]', '', '${JSON.stringify(fields)}', '[]', 30, 1, '{}',
      '{}', 0, 'u', 3, 1, 1)`);
  await stowage.sql(`
    insert into intake_submissions (id, intake_id, answers, has_uploads, created_at, active_at, completed_at)
    values ('sent', 'i', '{}', 1, 1, 1, 1), ('unsent', 'i', '{}', 1, 1, 1, null)`);
  await stowage.json(['init']);
  const [{ erased_count, chosen_keys }] = await stowage.sql('select * from intakes');
  expect([Number(erased_count), chosen_keys]).toEqual([2, '["id_card"]']);
});

test('an older database is upgraded, and SQLite is first copied as it was', async () => {
  const stowage = await withDatabaseAt(OLDER);
  await stowage.start();
  expect(await applied(stowage)).toEqual(NAMES);
  expect((await stowage.first.upload()).session.status).toBe('COMPLETED');

  expect(snapshots(stowage)).toEqual(isScaled ? [] : [`stowage-at-${NAMES[1]}.db`]);
  for (const name of snapshots(stowage)) {
    const path = join(stowage.dataDir, name);
    expect(statSync(path).mode & 0o077).toBe(0);
    const copy = new DatabaseSync(path, { readOnly: true });
    onTestFinished(() => copy.close());
    expect(await applied({ sql: (text) => copy.prepare(text).all() })).toEqual(Object.keys(OLDER));
  }
});

test('a newer database is refused untouched', async () => {
  const stowage = await withDatabaseAt({ ...OLDER, '9999-future': async () => {} });
  const state = async () => [
    await stowage.sql(TABLES),
    await applied(stowage),
    await stowage.sql('select * from instance_facts'),
  ];
  const before = await state();
  for (const command of ['serve', 'init']) {
    const { code, stderr } = await stowage.run([command]);
    expect(code).toBe(1);
    expect(stderr.trim()).toMatch(/^.*newer version of Stowage.*$/);
  }
  expect(await state()).toEqual(before);
  expect(snapshots(stowage)).toEqual([]);
});

test('another secret is refused, and the right one still works', async () => {
  const stowage = await startStowage();
  const { file } = await stowage.first.upload();
  await stowage.stop();
  const wrong = 'w'.repeat(40);
  const { code, stderr } = await stowage.run(['serve'], { env: { STOWAGE_SECRET: wrong } });
  expect(code).toBe(1);
  expect(stderr).toMatch(/STOWAGE_SECRET is not the secret/);
  expect(stderr).not.toContain(wrong);
  await stowage.start();
  expect(await (await fetch(file.url)).text()).toBe('hello');
});
