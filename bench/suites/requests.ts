/** The board of an intake with 5,000 requests, of which half have been opened and 500 mailed, on both databases. */
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { startPostgres } from '../../test/support/services/postgres.ts';
import { median, report, rounded } from '../support/figures.ts';
import { StowageServer } from '../support/stowage-server.ts';

const PEOPLE = 5000;
const AT_ONCE = 500;
const ACCOUNT = { email: 'owner@example.com', password: 'correct horse battery' };
const READS = {
  'First page': '',
  Counts: '/counts',
  'A search that finds one': '?q=client+4-499',
  'A status that nobody has': '?status=approved',
  'CSV export': '/export',
};

async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

async function measure(settings: Record<string, string>): Promise<Record<string, number>> {
  const server = new StowageServer(settings);
  await server.start();
  const init = ['init', '--plan', 'unlimited', '--email', ACCOUNT.email, '--password-stdin'];
  const { workspaceId, projectId } = server.commandWithInput(ACCOUNT.password, init);
  let cookie = '';
  async function call(path: string, body?: object) {
    const reply = await fetch(`${server.url}/api/v1${path}`, {
      headers: { cookie, origin: server.url, ...(body && { 'content-type': 'application/json' }) },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${path}: ${text}`);
    cookie ||= reply.headers
      .getSetCookie()
      .map((set) => set.split(';')[0])
      .join('; ');
    return path.endsWith('/export') ? text : JSON.parse(text);
  }
  await call('/auth/sign-in/email', ACCOUNT);
  const intakes = `/workspaces/${workspaceId}/intakes`;
  const { intake } = await call(intakes, {
    name: 'Tax',
    projectId,
    accessMode: 'personal',
    uploadFields: [{ label: 'Papers' }],
  });
  await call(`${intakes}/${intake.id}/activate`, {});
  const board = `${intakes}/${intake.id}/requests`;

  const made: { id: string; url: string }[] = [];
  const asking: number[] = [];
  for (let batch = 0; batch < PEOPLE / AT_ONCE; batch++) {
    const recipients = Array.from({ length: AT_ONCE }, (_, at) => ({
      email: `${batch}-${at}@example.com`,
      name: `Client ${at}`,
    }));
    asking.push(
      await timed(async () => made.push(...(await call(board, { recipients, send: batch === 0 })).requests)),
    );
  }
  const waiting = made.filter((_, at) => at % 2 === 0).values();
  const visit = async () => {
    for (const { url } of waiting)
      await call(`/intake/${intake.slug}/open-request`, { token: url.split('#r=')[1] });
  };
  await Promise.all(Array.from({ length: 8 }, visit));
  const lastMailed = `${board}/${made[AT_ONCE - 1].id}`;
  while ((await call(lastMailed)).request.lastMail.status === 'queued') await sleep(500);

  const figures: Record<string, number> = { 'Asking 500': median(asking) };
  for (const [name, path] of Object.entries(READS)) {
    const times = [];
    for (let round = 0; round < 9; round++) times.push(await timed(() => call(board + path)));
    figures[name] = median(times);
  }
  const requestIds = made.slice(0, AT_ONCE).map(({ id }) => id);
  figures['Revoking 500'] = await timed(() => call(`${board}/bulk`, { action: 'revoke', requestIds }));
  await server.stop();
  return figures;
}

export async function requests(): Promise<void> {
  const embedded = await measure({});
  const postgres = await startPostgres();
  const scaled = await measure({
    STOWAGE_DATABASE_URL: await postgres.createDatabase(),
    STOWAGE_SECRET: randomBytes(32).toString('hex'),
  }).finally(() => postgres.dispose());
  const rows = Object.keys(embedded).map((name) => [
    name,
    { 'SQLite ms': rounded(embedded[name]), 'PostgreSQL ms': rounded(scaled[name]) },
  ]);
  report('requests', Object.fromEntries(rows));
}
