/** The dashboard's lists with 100,000 files in a project, and uploads while most of them are moved and deleted. */
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { sql } from 'kysely';
import { pino } from 'pino';
import { openPostgres } from '../../src/platform/database/postgres/index.ts';
import { openSqlite } from '../../src/platform/database/sqlite/index.ts';
import { startPostgres } from '../../test/support/services/postgres.ts';
import { median, percentile, report, rounded } from '../support/figures.ts';
import { StowageServer } from '../support/stowage-server.ts';
import { seed } from './seed.ts';

const ROUNDS = 15;
const ACCOUNT = { email: 'owner@example.com', password: randomBytes(12).toString('hex') };

const { values: flags } = parseArgs({
  options: {
    postgres: { type: 'boolean' },
    webhook: { type: 'boolean' },
    files: { type: 'string', default: '100000' },
  },
});
process.on('SIGINT', () => process.exit(130));

const postgres = flags.postgres ? await startPostgres() : undefined;
const url = await postgres?.createDatabase();
const server = new StowageServer(
  url ? { STOWAGE_DATABASE_URL: url, STOWAGE_SECRET: randomBytes(32).toString('hex') } : {},
);
const { workspaceId, projectId, apiKey } = JSON.parse(
  execFileSync(
    process.execPath,
    ['dist/stowage.cjs', 'init', '--email', ACCOUNT.email, '--password-stdin', '--json'],
    {
      env: { STOWAGE_DATA_DIR: server.dataDir, ...server.settings },
      input: ACCOUNT.password,
      encoding: 'utf8',
    },
  ),
);
const db = url
  ? await openPostgres({ url, log: pino({ level: 'warn' }) })
  : openSqlite(join(server.dataDir, 'stowage.db'));
let cookie = '';

/** Paths that start with `~` are the workspace's, and go with the cookie; the rest go with the key. */
async function call(method: string, path: string, body?: object) {
  const isForm = body instanceof FormData;
  const response = await fetch(`${server.url}/api/v1${path.replace(/^~/, `/workspaces/${workspaceId}`)}`, {
    method,
    headers: {
      ...(path.startsWith('/uploads') ? { authorization: `Bearer ${apiKey}` } : { cookie }),
      ...(body && !isForm && { 'content-type': 'application/json' }),
    },
    body: isForm ? body : JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${await response.text()}`);
  cookie ||= response.headers.getSetCookie()[0].split(';')[0];
  return JSON.parse(await response.text());
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

async function measureLists(flat: string, users: string): Promise<object> {
  const files = `~/files?projectId=${projectId}`;
  const folders = `~/folders?projectId=${projectId}`;
  const lists: Record<string, string> = {};
  for (const [place, query] of Object.entries({
    project: files,
    'large folder': `${files}&folderId=${flat}`,
    top: `${files}&folderId=root`,
  })) {
    for (const sort of ['createdAt', 'name', 'size'])
      lists[`List ${place} by ${sort}`] = `${query}&sort=${sort}`;
  }
  lists['Next page of large folder by name'] =
    `${files}&folderId=${flat}&sort=name&cursor=${(await call('GET', lists['List large folder by name'])).nextCursor}`;
  Object.assign(lists, {
    'Search, many matches': `${files}&q=RÉSUMÉ`,
    'Search, no match': `${files}&q=nowhere`,
    'Filter to public files': `${files}&isPublic=true`,
    'Folders at the top': folders,
    'Folders in the widest folder': `${folders}&parentId=${users}`,
    'Search folders': `${folders}&q=user-99`,
  });
  const rows: Record<string, object> = {};
  for (const [name, path] of Object.entries(lists)) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await timed(() => call('GET', path)));
    rows[name] = { 'median ms': rounded(median(times)), 'worst ms': rounded(Math.max(...times)) };
  }
  return rows;
}

/** Into a folder, so that it needs the same locks as the work that goes on beside it. */
async function uploadUntilCompleted(project: string): Promise<void> {
  const form = new FormData();
  form.append('projectId', project);
  form.append('file', new Blob([Buffer.alloc(4096, 'a')], { type: 'text/plain' }), 'incoming/note.txt');
  const { uploadId } = await call('POST', '/uploads/direct', form);
  for (;;) {
    const { session } = await call('GET', `/uploads/session/${uploadId}`);
    if (session.status === 'COMPLETED') return;
    if (session.status !== 'PROCESSING') throw new Error(`An upload ended ${session.status}.`);
    await sleep(5);
  }
}

/** Uploads one file after another, from the request until the work that it starts is done. */
async function uploadsDuring(
  project: string,
  request: () => Promise<unknown>,
  isDone: () => Promise<boolean>,
): Promise<object> {
  const times: number[] = [];
  let isOver = false;
  const uploading = (async () => {
    for (; !isOver; await sleep(20)) times.push(await timed(() => uploadUntilCompleted(project)));
  })();
  const answered = await timed(request);
  const waited = await timed(async () => {
    while (!(await isDone())) await sleep(250);
  });
  isOver = true;
  await uploading;
  return {
    'answer ms': rounded(answered),
    'done s': rounded((answered + waited) / 1000),
    uploads: times.length,
    'upload median ms': rounded(median(times)),
    'p99 ms': rounded(percentile(times, 0.99)),
    'worst ms': rounded(Math.max(...times)),
  };
}

async function measureChanges(flat: string, users: string): Promise<object> {
  const other = (await call('POST', '~/projects', { name: 'Other' })).project.id;
  const isSettled = async () => !(await call('GET', `~/folders/status?projectId=${projectId}`)).isSettling;
  const project = db.query.selectFrom('projects').select('purged_at').where('id', '=', projectId);
  const isPurged = async () => (await project.executeTakeFirst())?.purged_at !== null;
  await uploadUntilCompleted(projectId);
  const idleUntil = Date.now() + 5000;
  return {
    'Nothing else': await uploadsDuring(
      projectId,
      async () => {},
      async () => Date.now() > idleUntil,
    ),
    'Rename the widest folder': await uploadsDuring(
      projectId,
      () => call('PATCH', `~/folders/${users}`, { name: 'customers' }),
      isSettled,
    ),
    'Delete the large folder': await uploadsDuring(
      projectId,
      () => call('DELETE', `~/folders/${flat}`),
      isSettled,
    ),
    'Delete the project': await uploadsDuring(
      other,
      () => call('DELETE', `~/projects/${projectId}`),
      isPurged,
    ),
  };
}

const receiver = createServer((request, response) => request.resume().on('end', () => response.end()));
try {
  await seed(db, server.dataDir, { workspace_id: workspaceId, project_id: projectId }, Number(flags.files));
  // As autovacuum would have, while so many files came in.
  if (postgres) await sql`vacuum analyze`.execute(db.query);
  await server.start();
  await call('POST', '/auth/sign-in/email', ACCOUNT);
  if (flags.webhook) {
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    await call('POST', '~/webhooks', {
      url: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`,
    });
  }
  const [flat, users] = (await call('GET', `~/folders?projectId=${projectId}`)).items;
  const name = `library-${db.kind}${flags.webhook ? '-webhook' : ''}`;
  report(`${name}-lists`, { ...(await measureLists(flat.id, users.id)) });
  report(`${name}-changes`, { ...(await measureChanges(flat.id, users.id)) });
} finally {
  await server.stop();
  receiver.close();
  await db.close();
  await postgres?.dispose();
}
