// What differs on other people's machines, as far as Linux and Node can show it. See also test/platforms.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statfsSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { sql } from 'kysely';
import { describe, expect, test } from 'vitest';
import { migrate } from '../../src/platform/database/migrate.ts';
import { releaseClosedFiles } from '../../src/platform/database/sqlite/connection.ts';
import { openSqlite } from '../../src/platform/database/sqlite/index.ts';
import { openKeyRing } from '../../src/platform/keys/open-key-ring.ts';
import { ROOT } from '../package/user-shell.ts';
import { expectError, send } from '../support/client.ts';
import { BIN, environmentWith } from '../support/command.ts';
import { filesUnder } from '../support/stack.ts';
import { startStowage, useStowage } from '../support/stowage.ts';
import { MIB } from '../support/values.ts';
import { actingLike } from './acting-like.ts';
import { canMountDisks, mountSmallDisk } from './small-disk.ts';

const stowage = useStowage({ env: actingLike('exfat,smb') });
const inScratch = (name: string) => join(stowage.scratch, name);

/** Runs a command whose output goes to a descriptor, or else to a pipe that its reader has left. */
async function runWithBadOutput(args: string[], env = {}, output: number | 'pipe' = 'pipe') {
  const child = spawn(process.execPath, [BIN, ...args], {
    env: environmentWith({ ...stowage.env, ...env }),
    stdio: ['ignore', output, 'pipe'],
  });
  child.stdout?.destroy();
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  return { code, stderr };
}

test('with no hard links, modes, directory syncs or reader of their output, backup and restore finish quietly', async () => {
  await stowage.first.upload();
  const env = { STOWAGE_DATA_DIR: inScratch('restored') };
  expect(await runWithBadOutput(['backup', inScratch('backup')])).toEqual({ code: 0, stderr: '' });
  expect(await runWithBadOutput(['restore', inScratch('backup')], env)).toEqual({ code: 0, stderr: '' });
  const { stdout } = await stowage.run(['verify', '--json'], { env });
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, blobs: 1 });
  expect(readFileSync(inScratch('restored/secret'))).toEqual(readFileSync(join(stowage.dataDir, 'secret')));
});

test.runIf(existsSync('/dev/full'))(
  'output that a full disk refuses fails the command, in one line',
  async () => {
    expect(await runWithBadOutput(['verify'], {}, openSync('/dev/full', 'w'))).toEqual({
      code: 1,
      stderr: expect.stringMatching(/^stowage: Cannot write the output \(ENOSPC.*\n$/),
    });
  },
);

test('callers that start a data directory at once agree on one secret', async () => {
  const env = { STOWAGE_DATA_DIR: inScratch('raced') };
  mkdirSync(env.STOWAGE_DATA_DIR);
  const db = openSqlite(inScratch('raced/stowage.db'));
  await migrate(db, { now: Date.now() });
  const settings = { dataDir: env.STOWAGE_DATA_DIR, secret: undefined, previousSecret: undefined };
  const rings = await Promise.all([1, 2, 3].map(() => openKeyRing(db, settings)));
  await db.close();
  expect(new Set(rings.map(({ current }) => current.fingerprint)).size).toBe(1);
  expect((await stowage.run(['init'], { env })).code).toBe(0);
});

test.runIf(process.platform === 'linux')(
  "free space is not overstated on Docker Desktop's mounts",
  async () => {
    const { bavail, bsize } = statfsSync(stowage.dataDir);
    const { stdout } = await stowage.run(['doctor'], { env: actingLike('virtiofs') });
    const reported = Number(/([\d.]+) GiB free/.exec(stdout)?.[1]) * 1024 ** 3;
    expect(reported / (bavail * bsize)).toBeCloseTo(1, 0);
  },
);

describe.skipIf(!canMountDisks)('with blobs/ on a mount of its own', () => {
  async function prepare() {
    const disk = await mountSmallDisk();
    const data = `${disk.directory}/data`;
    const inMounts = (...command: string[]) =>
      execFileSync(disk.wrapper[0], [...disk.wrapper.slice(1), ...command]);
    inMounts('mkdir', '-p', `${data}/blobs`);
    return {
      blobs: `${disk.root}/data/blobs`,
      mount: (...how: string[]) => inMounts('mount', ...how, `${data}/blobs`),
      bind: () => inMounts('mount', '--bind', `${data}/blobs`, `${data}/blobs`),
      start: () => startStowage({ env: { STOWAGE_DATA_DIR: data }, wrapper: disk.wrapper }),
    };
  }

  test('uploads are stored there, and it is that disk whose free space counts', async () => {
    const { blobs, mount, start } = await prepare();
    mount('-t', 'tmpfs', '-o', 'size=4m', 'tmpfs');
    const { first: api } = await start();
    expect((await send((await api.upload()).file.url)).bytes.toString()).toBe('hello');
    expect(filesUnder(blobs)).toHaveLength(1);
    writeFileSync(`${blobs}/.ballast`, Buffer.alloc(3.5 * MIB));
    await expect.poll(async () => (await api.createSession()).body.message).toMatch('STOWAGE_MIN_FREE_BYTES');
  });

  test('one of the same disk, made while serving, is an outage until a restart', async () => {
    const { bind, start } = await prepare();
    const server = await start();
    bind();
    expectError(await server.first.direct([['a.txt', 'hello']]), 503, 'UNAVAILABLE', 'different mounts');
    expect((await send(`${server.url}/readyz`)).body.checks.storage).toBe('down');
    await server.stop();
    await server.start();
    expect((await server.first.upload()).session.status).toBe('COMPLETED');
    expect((await send(`${server.url}/readyz`)).status).toBe(200);
  });
});

test('an old glibc is explained in one line', async () => {
  const { code, stderr } = await stowage.run(['verify'], { env: actingLike('glibc') });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^stowage: .*glibc is too old.*2\.29.*\n$/)]);
});

test('SQLite asks macOS to sync through to the drive', async () => {
  const db = openSqlite(inScratch('synced.db'));
  const { rows } = await db.transaction((tx) => sql`pragma fullfsync`.execute(tx.query));
  await db.close();
  expect(rows).toEqual([{ fullfsync: 1 }]);
});

test.runIf(process.platform === 'linux')(
  'a closed database can be let go of, as Windows needs before a rename',
  async () => {
    const path = inScratch('closed.db');
    const isOpen = () =>
      readdirSync('/proc/self/fd').some(
        (fd) => existsSync(`/proc/self/fd/${fd}`) && readlinkSync(`/proc/self/fd/${fd}`) === path,
      );
    const db = openSqlite(path);
    await sql`select count(*) from sqlite_master`.execute(db.query);
    expect(isOpen()).toBe(true);
    await db.close();
    await releaseClosedFiles();
    expect(isOpen()).toBe(false);
  },
);

test('the printed curl line has only quotes that cmd.exe knows', () => {
  expect(/^ +curl .*/m.exec(stowage.stdout)?.[0]).toMatch(/^[^'%^&|<>]+$/);
});

test.runIf(existsSync(join(ROOT, '.git')))('Git set up as on Windows checks out no CRLF', () => {
  const files = ['src/cli/stowage.cjs', '.ci/run', 'deploy/nginx.conf'];
  const checkOut = ['-c', 'core.autocrlf=true', 'checkout-index', `--prefix=${inScratch('clone')}/`];
  execFileSync('git', [...checkOut, ...files], { cwd: ROOT });
  for (const file of files) expect(readFileSync(inScratch(`clone/${file}`), 'utf8')).not.toContain('\r');
});
