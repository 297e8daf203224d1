import { randomBytes } from 'node:crypto';
import { chownSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../src/config/settings.ts';
import { migrate } from '../../src/platform/database/migrate.ts';
import { MIGRATIONS } from '../../src/platform/database/migrations/index.ts';
import { openPostgres } from '../../src/platform/database/postgres/index.ts';
import { openSqlite } from '../../src/platform/database/sqlite/index.ts';
import { log, newFolder, services } from '../contract/adapters.ts';
import { makeCertificate } from '../support/certificates.ts';
import { doctorSays } from '../support/doctor.ts';
import { startPgBouncer } from '../support/services/pgbouncer.ts';
import { createDatabase, queryPostgres, startPostgres, UNPRIVILEGED } from '../support/services/postgres.ts';
import { hasPrograms } from '../support/services/programs.ts';
import { Stowage } from '../support/stowage.ts';

const SECRET = { STOWAGE_SECRET: 's'.repeat(32) };

async function stowageOn(url) {
  const stowage = await new Stowage({ env: { ...SECRET, STOWAGE_DATABASE_URL: url } }).prepare();
  onTestFinished(() => stowage.dispose());
  return stowage;
}

async function newRole(url, attributes = 'login') {
  const name = `role_${randomBytes(6).toString('hex')}`;
  await queryPostgres(url, `create role ${name} ${attributes}`);
  return { name, url: Object.assign(new URL(url), { username: name }).href };
}

/** The rows of the last statement. */
const asRole = async (url, role, statement) => {
  const database = await openPostgres({ url, log });
  onTestFinished(() => database.close());
  return database.transaction(async ({ query }) => {
    await sql.raw(`set local role ${role}`).execute(query);
    return (await sql.raw(statement).execute(query)).rows;
  });
};

const UNPROTECTED = `select tablename from pg_tables where schemaname in ('public', 'pgboss') and not rowsecurity`;

/** The tables that the first release made on PostgreSQL. */
async function releasedTables() {
  const database = openSqlite(join(newFolder(), 'released.db'));
  onTestFinished(() => database.close());
  await migrate(database, { now: 0, migrations: Object.fromEntries(Object.entries(MIGRATIONS).slice(0, 7)) });
  const { rows } = await sql`select name from sqlite_master where type = 'table' and name <> 'jobs'`.execute(
    database.query,
  );
  return rows.map(({ name }) => name);
}

describe('a database that grants every new table to other roles', () => {
  test('shows a web role nothing, new or upgraded, and still serves a role that signs in', async () => {
    const admin = await createDatabase(services.postgresAdminUrl);
    const [owner, server, web] = [
      await newRole(admin),
      await newRole(admin),
      await newRole(admin, 'nologin'),
    ];
    await queryPostgres(
      admin,
      `create role anon; alter database ${new URL(admin).pathname.slice(1)} owner to ${owner.name};
       alter default privileges for role ${owner.name} grant usage on schemas to ${web.name}, ${server.name};
       alter default privileges for role ${owner.name} grant all on tables to anon, ${web.name}, ${server.name}`,
    );
    await queryPostgres(owner.url, 'create table theirs (id int)');
    const stowage = await stowageOn(owner.url);

    async function expectClosed() {
      expect(await queryPostgres(admin, UNPROTECTED)).toEqual([{ tablename: 'theirs' }]);
      for (const table of ['api_keys', 'pgboss.version']) {
        expect(await queryPostgres(admin, `select from ${table}`)).not.toEqual([]);
        expect(await asRole(admin, web.name, `select from ${table}`)).toEqual([]);
      }
      const insert = `insert into instance_facts values ('a', 'b')`;
      await expect(asRole(admin, web.name, insert)).rejects.toThrow(/row-level security/);
      await expect(asRole(admin, 'anon', 'truncate api_keys')).rejects.toThrow(/permission denied/);
    }
    await stowage.json(['init']);
    await expectClosed();

    // The tables of the first release, as it left them. A later migration drops one.
    await queryPostgres(
      owner.url,
      `create table thumbnails (); do $$ declare name text; begin
         foreach name in array array['${(await releasedTables()).join("', '")}', 'pgboss.version'] loop
           execute format('alter table %1$s disable row level security; drop policy if exists signed_in_roles on %1$s; grant all on %1$s to anon', name);
         end loop;
       end $$; delete from migrations where name = '0014-row-security'`,
    );
    expect(await asRole(admin, 'anon', 'select from api_keys')).toHaveLength(1);
    const client = await stowage.workspace();
    await expectClosed();

    await stowage.start({ STOWAGE_DATABASE_URL: server.url });
    expect((await client.upload()).session.status).toBe('COMPLETED');
    await queryPostgres(
      admin,
      `grant ${web.name} to ${server.name}; alter role ${server.name} set role ${web.name}`,
    );
    expect(await doctorSays(stowage, 'database')).toMatch(/^failed: Row security hides/);
  });
});

describe('a database that cannot be set up gets one line, and is left as it was', () => {
  const TABLES = `select tablename from pg_tables where schemaname = 'public'`;

  test('a role that may not create tables', async () => {
    const admin = await createDatabase(services.postgresAdminUrl);
    const stowage = await stowageOn((await newRole(admin)).url);
    expect(await stowage.run(['serve'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^stowage: .*permission denied.*allowed to create tables.*\n$/),
    });
    const [, grants] = /^failed: .*run: (.*)$/.exec(await doctorSays(stowage, 'database'));
    await queryPostgres(admin, grants);
    await stowage.json(['init']);
  });

  test.each([
    ['migrations', /^stowage: .*another application's table "migrations".*schema of its own.*\n$/],
    ['users', /^stowage: .*"users" already exists.*schema of its own.*\n$/],
  ])("another application's %s table", async (table, message) => {
    const admin = await createDatabase(services.postgresAdminUrl);
    await queryPostgres(admin, `create table ${table} as select 'CreateUsers1700000000' as name`);
    const stowage = await stowageOn(admin);
    expect(await stowage.run(['serve'])).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });

    // The way out that the guide gives.
    const { name, url } = await newRole(admin);
    await queryPostgres(
      admin,
      `create schema authorization ${name}; grant create on database ${new URL(admin).pathname.slice(1)} to ${name}`,
    );
    expect((await stowage.run(['init'], { env: { STOWAGE_DATABASE_URL: url } })).code).toBe(0);
    expect(await queryPostgres(admin, TABLES)).toEqual([{ tablename: table }]);
  });
});

describe.skipIf(!hasPrograms('pgbouncer'))('behind a pooler in transaction mode', () => {
  const SETTINGS = `select current_setting('statement_timeout') as statement, current_setting('synchronous_commit') as sync,
    current_setting('idle_in_transaction_session_timeout') as idle, current_setting('transaction_isolation') as isolation`;

  async function pooled(poolSize) {
    const direct = await createDatabase(services.postgresAdminUrl);
    const alter = `alter database ${new URL(direct).pathname.slice(1)} set`;
    await queryPostgres(
      direct,
      `${alter} synchronous_commit = off; ${alter} default_transaction_isolation = 'repeatable read'`,
    );
    const pooler = await startPgBouncer(direct, { poolSize });
    onTestFinished(pooler.dispose);
    return { direct, url: pooler.url };
  }

  test('our settings hold as they do directly, and the next client of the session has none of them', async () => {
    const { direct, url } = await pooled(1);
    for (const address of [direct, url]) {
      const database = await openPostgres({ url: address, log });
      onTestFinished(() => database.close());
      expect(database.isBehindPooler).toBe(address === url);
      const read = async ({ query }) => (await sql.raw(SETTINGS).execute(query)).rows;
      const ours = [{ statement: '25s', idle: '30s', sync: 'on', isolation: 'read committed' }];
      await expect(sql`select 1 / 0`.execute(database.query)).rejects.toThrow(/division by zero/);
      expect([await read(database), await database.transaction(read)]).toEqual([ours, ours]);
    }
    expect(await queryPostgres(url, SETTINGS)).toEqual([
      { statement: '0', idle: '0', sync: 'off', isolation: 'repeatable read' },
    ]);
  });

  test('a server works, leaves no session listening, and doctor names the pooler', async () => {
    const { url } = await pooled(3);
    const stowage = await (await stowageOn(url)).start();
    expect((await stowage.first.upload()).session.status).toBe('COMPLETED');
    expect(await doctorSays(stowage, 'database')).toMatch(/^ok: PostgreSQL answers through a pooler/);
    await stowage.stop();
    const leftovers = `select from pg_listening_channels() union all select where current_setting('statement_timeout') <> '0'`;
    for (let session = 0; session < 3; session++) expect(await queryPostgres(url, leftovers)).toEqual([]);
  });
});

describe.skipIf(!hasPrograms('openssl'))('URLs that psql takes', () => {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  const paths = {};

  beforeAll(async () => {
    server = await startPostgres((folder) => {
      const own = makeCertificate(folder, 'server', 'DNS:localhost');
      for (const path of UNPRIVILEGED ? [own.certPath, own.keyPath] : [])
        chownSync(path, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
      Object.assign(paths, {
        FOLDER: folder,
        OWN: own.certPath,
        OTHER: makeCertificate(folder, 'other').certPath,
      });
      return ['ssl=on', `ssl_cert_file=${own.certPath}`, `unix_socket_directories=${folder}`];
    });
  });
  afterAll(() => server?.dispose());

  const urlOf = (rest, { adminUrl } = server) =>
    `postgres://stowage:pw@${rest}`
      .replace('PORT', new URL(adminUrl).port)
      .replace(/FOLDER|OWN|OTHER/, (name) => paths[name]);

  async function outcome(url, env = {}) {
    try {
      const { databaseUrl } = readSettings({ ...SECRET, ...env, STOWAGE_DATABASE_URL: url });
      const database = await openPostgres({ url: databaseUrl, log });
      const { rows } = await sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`.execute(
        database.query,
      );
      await database.close();
      return `${rows[0].ssl ? 'TLS' : 'plain'}${database.warning ? ' with a warning' : ''}`;
    } catch (error) {
      return error.message;
    }
  }

  test.each([
    ['localhost:PORT/postgres', /^plain$/],
    ['localhost:PORT/postgres?sslmode=require', /^TLS with a warning$/],
    ['localhost:PORT/postgres?sslmode=prefer', /^TLS with a warning$/],
    ['localhost:PORT/postgres?sslmode=verify-full', /self.signed/],
    ['localhost:PORT/postgres?sslmode=verify-ca', /self.signed/],
    ['localhost:PORT/postgres?sslmode=verify-full&sslrootcert=OWN', /^TLS$/],
    ['127.0.0.1:PORT/postgres?sslmode=verify-full&sslrootcert=OWN', /does not match/],
    ['127.0.0.1:PORT/postgres?sslmode=verify-ca&sslrootcert=OWN', /^TLS$/],
    ['127.0.0.1:PORT/postgres?sslmode=require&sslrootcert=OWN', /^TLS$/],
    ['localhost:PORT/postgres?sslmode=require&sslrootcert=OTHER', /self.signed/],
    ['localhost:PORT/postgres?sslmode=prefer&sslrootcert=OTHER', /self.signed/],
    ['localhost:PORT/postgres?sslrootcert=system', /self.signed/],
    ['localhost:PORT/postgres?sslrootcert=system&sslmode=require', /needs sslmode=verify-full/],
    ['localhost:PORT/postgres?sslrootcert=/missing.pem', /STOWAGE_DATABASE_URL.*missing\.pem/],
    ['/postgres?host=FOLDER&port=PORT', /^plain$/],
    [':PORT/postgres?host=FOLDER&sslmode=require', /^plain$/],
  ])('%s', async (rest, expected) => {
    expect(await outcome(urlOf(rest))).toMatch(expected);
  });

  test("sslrootcert=system trusts the system's authorities, and checks the name", async () => {
    const at = (host) =>
      outcome(urlOf(`${host}:PORT/postgres?sslrootcert=system`), { SSL_CERT_FILE: paths.OWN });
    expect([await at('localhost'), await at('127.0.0.1')]).toEqual([
      'TLS',
      expect.stringMatching(/does not match/),
    ]);
  });

  test('a server without TLS will do for prefer, and not for require', async () => {
    expect(await outcome(`${services.postgresAdminUrl}?sslmode=prefer`)).toBe('plain');
    expect(await outcome(`${services.postgresAdminUrl}?sslmode=require`)).toMatch(/does not support SSL/);
  });

  test('a certificate that has been verified once must always be', async () => {
    const stowage = await stowageOn(urlOf('localhost:PORT/postgres?sslmode=require'));
    expect(await doctorSays(stowage, 'database')).toMatch(/^warning: .*not verified/);
    expect(await doctorSays(stowage, 'database', { NODE_EXTRA_CA_CERTS: paths.OWN })).toMatch(/^ok: /);
    const marker = readdirSync(stowage.dataDir).find((name) => name.startsWith('database-verified'));
    expect(await doctorSays(stowage, 'database')).toMatch(
      new RegExp(`^failed: .*passed the check before.*${marker}`),
    );
  });

  test('a server that demands TLS gets it from a URL that names no mode', async () => {
    await queryPostgres(
      server.adminUrl,
      `copy (values ('hostssl all all 127.0.0.1/32 trust')) to '${paths.FOLDER}/pg_hba.conf'; select pg_reload_conf()`,
    );
    await expect.poll(() => outcome(server.adminUrl)).toBe('TLS with a warning');
  });
});
