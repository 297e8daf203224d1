// Data that a release wrote must open for ever. Add each release's commit to releases.json.
// STOWAGE_EARLIER_COMMIT tries one more commit as if it had been released.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { useStripe } from '../support/billing.ts';
import { Client, callApi, send } from '../support/client.ts';
import { querySql, scratchDirectory } from '../support/stack.ts';
import { Stowage } from '../support/stowage.ts';
import { useReceiver } from '../support/webhook-receiver.ts';
import * as checks from './stored-data-checks.ts';
import { buildCommit, fillWith, RELEASES, ROOT } from './stored-data-source.ts';
import { expectSignIn } from './stored-sign-in.ts';

const THIS_BUILD = 'this build';
const SOURCES = [THIS_BUILD, ...RELEASES, process.env.STOWAGE_EARLIER_COMMIT || []].flat();
const MIGRATIONS = 'src/platform/database/migrations';
/** It has a row only while a backup is running. */
const EMPTY_AT_REST = ['blob_holds'];

describe.each(SOURCES)('what %s stored', { timeout: 300_000 }, (source) => {
  const receiver = useReceiver();
  const stripe = useStripe();
  let directory: string;
  let checkout: string;

  beforeAll(async () => {
    directory = scratchDirectory();
    checkout = source === THIS_BUILD ? ROOT : await buildCommit(source);
    receiver.respond = 503;
    await fillWith(checkout, directory, receiver.url);
    receiver.respond = 200;
  }, 900_000);
  afterAll(() => rmSync(directory, { recursive: true, force: true }));

  async function prepare(own = {}) {
    const env = {
      ...JSON.parse(readFileSync(join(directory, 'filled.json'), 'utf8')).env,
      ...stripe.env,
      ...own,
    };
    // It starts without a worker, so that the records can be compared before the owed work changes them.
    const stowage = await new Stowage({ env, movableClock: true, args: ['--role', 'api,edge'] }).prepare();
    onTestFinished(() => stowage.dispose());
    return stowage;
  }

  function readFilled({ url }: Stowage) {
    const text = readFileSync(join(directory, 'filled.json'), 'utf8');
    return JSON.parse(text.replaceAll(JSON.parse(text).origin, url));
  }

  async function expectEverythingWorks(stowage: Stowage) {
    const filled = readFilled(stowage);
    const api = new Client(stowage.url, filled.ids);
    receiver.requests.length = 0;
    await checks.expectSameRecords(await stowage.start(), filled);
    await stowage.stop();
    stowage.options.args = [];
    await stowage.start();
    await checks.expectIntakes(stowage, filled);
    await checks.expectAccounts(stowage, filled);
    await expectSignIn(stowage, filled.signIn);
    await checks.expectFiles(stowage, api, filled);
    await checks.expectSessions(api, filled);
    await checks.expectOwedEvents(stowage, receiver, filled);
    expect(await stowage.json(['verify'])).toMatchObject({ ok: true, missing: [], damaged: [] });
    expect(stowage.logs().filter(({ level }) => level === 'error')).toEqual([]);
  }

  test('has a row in every table', async () => {
    const sql = (statement: string) => querySql({ STOWAGE_DATA_DIR: join(directory, 'data') }, statement);
    const empty = [];
    // Whether `secret_holders` has a row depends only on how the last server ended.
    for (const { name } of await sql(
      "select name from sqlite_master where type = 'table' and name not like 'sqlite%' and name <> 'secret_holders'",
    ))
      if ((await sql(`select 1 from "${name}" limit 1`)).length === 0) empty.push(name);
    expect(empty, 'tables that fill.ts leaves empty').toEqual(EMPTY_AT_REST);
  });

  test('opens, and all of it works', async () => {
    await expectEverythingWorks(await prepare({ STOWAGE_DATA_DIR: join(directory, 'data') }));
  });

  test('restores from its backup, and all of it works', async () => {
    const stowage = await prepare();
    expect(await stowage.json(['restore', join(directory, 'backup')])).toMatchObject({ ok: true });
    await expectEverythingWorks(stowage);
  });

  if (source !== THIS_BUILD) {
    test('has its secret rotated and retired', async () => {
      const stowage = await prepare();
      await stowage.arrange(['restore', join(directory, 'backup')]);
      const filled = readFilled(stowage);
      const { resealed } = await stowage.arrange(['secret', 'rotate']);
      expect(resealed).toBeGreaterThanOrEqual(filled.webhookSecrets.length);
      await checks.expectSameRecords(await stowage.start(), filled);
      for (const { url } of filled.files) expect((await send(url)).status, url).toBe(200);

      await stowage.arrange(['secret', 'retire']);
      for (const { url } of filled.files)
        expect((await send(url)).status, url).toBe(url.includes('/v1/public/') ? 200 : 403);
      const { cookie } = filled.accounts;
      expect((await callApi(stowage.url, 'GET', '/me', undefined, { cookie })).status).toBe(401);
      await stowage.stop();
      receiver.requests.length = 0;
      stowage.options.args = [];
      await checks.expectAccounts(await stowage.start(), filled);
      await checks.expectOwedEvents(stowage, receiver, filled);
    });

    test('was made by migrations that have not been edited since', () => {
      const released = readdirSync(join(checkout, MIGRATIONS)).filter((name) => /^\d{4}-/.test(name));
      expect(released).toContain('0001-platform.ts');
      for (const name of released) {
        const [now, then] = [ROOT, checkout].map((root) =>
          readFileSync(join(root, MIGRATIONS, name), 'utf8'),
        );
        expect(now, `${name} is released: add a new migration instead`).toBe(then);
      }
    });
  }
});
