import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chown, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { startDaemon } from './daemon.ts';
import { freePort } from './free-port.ts';
import { requireProgram } from './programs.ts';

/** PostgreSQL and PgBouncer refuse to run as root. */
export const UNPRIVILEGED = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;

/** `configure` gets the server's folder, and gives further settings. */
export async function startPostgres(configure = (_folder: string): string[] => []) {
  const program = await realpath(requireProgram('postgres'));
  const folder = await mkdtemp(join(tmpdir(), 'stowage-postgres-'));
  if (UNPRIVILEGED) await chown(folder, UNPRIVILEGED.uid, UNPRIVILEGED.gid);
  const options = { ...UNPRIVILEGED, cwd: folder, env: { ...process.env, LC_ALL: 'C' } };

  const init = ['-D', folder, '-U', 'stowage', '-A', 'trust', '-E', 'UTF8', '--locale=C', '--no-sync'];
  await promisify(execFile)(join(dirname(program), 'initdb'), init, options).catch(async (error) => {
    await rm(folder, { recursive: true, force: true });
    throw error;
  });

  const port = await freePort();
  const adminUrl = `postgres://stowage@127.0.0.1:${port}/postgres`;
  const settings = ['listen_addresses=127.0.0.1', 'unix_socket_directories=', 'max_connections=500'];
  settings.push(...configure(folder));
  const daemon = await startDaemon({
    program,
    args: ['-D', folder, '-p', String(port), ...settings.flatMap((setting) => ['-c', setting])],
    folder,
    options,
    // An immediate shutdown: connections are cut, and the next start recovers as after a crash.
    stopSignal: 'SIGQUIT',
    isReady: async () => (await queryPostgres(adminUrl, 'select 1')).length === 1,
  });
  return { ...daemon, adminUrl, createDatabase: () => createDatabase(adminUrl) };
}

/** Makes an empty database and returns its URL. */
export async function createDatabase(adminUrl: string) {
  const name = `test_${randomBytes(8).toString('hex')}`;
  await queryPostgres(adminUrl, `create database ${name} template template0`);
  return new URL(name, adminUrl).href;
}

/** Runs one statement on a connection of its own and returns the rows. */
export async function queryPostgres(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}
