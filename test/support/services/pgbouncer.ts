import { chmod, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startDaemon } from './daemon.ts';
import { freePort } from './free-port.ts';
import { queryPostgres, UNPRIVILEGED } from './postgres.ts';
import { requireProgram } from './programs.ts';

/** PgBouncer in transaction mode, before every database of one of our test servers. */
export async function startPgBouncer(serverUrl: string, { poolSize = 20 } = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'stowage-pgbouncer-'));
  await chmod(folder, 0o755);
  const url = new URL(serverUrl);
  const port = await freePort();
  // Sessions are handed out in turn, so that whatever relies on keeping one fails.
  const config = `[databases]
* = host=${url.hostname} port=${url.port} user=${url.username}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_round_robin = 1
default_pool_size = ${poolSize}
max_client_conn = 500
server_idle_timeout = 10
`;
  await writeFile(join(folder, 'pgbouncer.ini'), config, { mode: 0o644 });
  url.port = String(port);
  const daemon = await startDaemon({
    program: requireProgram('pgbouncer'),
    args: ['pgbouncer.ini'],
    folder,
    options: UNPRIVILEGED,
    isReady: async () => (await queryPostgres(url.href, 'select 1')).length === 1,
  });
  return { ...daemon, url: url.href };
}
