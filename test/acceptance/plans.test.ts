import { beforeAll, describe, expect, test } from 'vitest';
import { fixtureFor } from '../fixtures/index.ts';
import { auditTrail } from '../support/audit-trail.ts';
import { expectError, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { nextMonth } from '../support/months.ts';
import { useSmtp } from '../support/smtp.ts';
import { isScaled } from '../support/stack.ts';
import { useStowage } from '../support/stowage.ts';
import { newToken } from '../support/tokens.ts';
import { addEndpoint, type Endpoint } from '../support/webhook-endpoint.ts';

const CHECK_MS = 15_000;
const smtp = useSmtp();
const stowage = useStowage({ movableClock: true, env: () => smtp.env });
let administrator: Dashboard;

beforeAll(async () => {
  await nextMonth(stowage);
  administrator = await newOwner(stowage);
});

const plans = (method: string, path = '', body?: unknown) =>
  administrator.api(method, `/admin/plans${path}`, body);
const usageOf = async (owner: Dashboard) => (await owner.get('/usage')).body.usage;

async function assign({ workspaceId }: Dashboard, change: object) {
  const { status, body } = await administrator.api('PATCH', `/admin/workspaces/${workspaceId}`, change);
  expect(status, body.message).toBe(200);
}

describe('plans', () => {
  test('the four built-in ones start with their limits, and cannot be deleted or renamed', async () => {
    const { items } = (await plans('GET')).body;
    expect(items.map(({ name, limits }) => [name, limits.monthlyUploads, limits.storageBytes])).toEqual([
      ['free', 500, null],
      ['starter', 5000, null],
      ['pro', 50_000, null],
      ['unlimited', null, null],
    ]);
    expectError(await plans('DELETE', '/pro'), 409, 'INVALID_STATE', 'built in');
    expectError(await plans('PATCH', '/pro', { name: 'premium' }), 400, 'VALIDATION_ERROR', 'never changes');
    expectError(await plans('PATCH', '/gold', {}), 404, 'NOT_FOUND', 'The plans are');
  });

  test('a new plan binds its workspaces, an edit from another process holds at once, and no file goes', async () => {
    const made = await plans('POST', '', { name: 'team', label: 'Team', limits: { monthlyUploads: 100 } });
    expect([made.status, made.body.plan.limits]).toMatchObject([
      201,
      { monthlyAttempts: 300, storageBytes: null },
    ]);
    const owner = await newOwner(stowage, { plan: 'team' });
    const { file } = await owner.client.upload();
    expectError(await owner.api('GET', '/admin/plans'), 403, 'FORBIDDEN');
    expectError(await owner.api('PATCH', '/admin/plans/team', { limits: {} }), 403, 'FORBIDDEN');

    await stowage.arrange(['plans', 'update', 'Team', '--storage-bytes', '2']);
    expectError(await owner.client.createSession(), 402, 'QUOTA_EXCEEDED', 'storage');
    expect(String((await send(file.url)).bytes)).toBe('hello');
    await assign(owner, { overrides: { storageBytes: null } });
    expect((await owner.client.createSession()).status).toBe(201);
    expect(await usageOf(owner)).toMatchObject({
      plan: 'team',
      planLabel: 'Team',
      limits: { monthlyUploads: 100 },
    });

    expectError(await plans('DELETE', '/team'), 409, 'INVALID_STATE', 'A workspace is on');
    await assign(owner, { plan: 'unlimited' });
    expect((await plans('DELETE', '/team')).status).toBe(200);
  });

  test('a name and a price belong to one plan, and the default plan has no price', async () => {
    const racing = ['a', 'b'].map((name) =>
      plans('POST', '', { name, label: name, stripePriceId: 'price_1' }),
    );
    expect((await Promise.all(racing)).map(({ status }) => status).sort()).toEqual([201, 409]);
    expectError(
      await plans('PATCH', '/pro', { stripePriceId: 'price_1' }),
      409,
      'INVALID_STATE',
      'belongs to',
    );
    expectError(
      await plans('PATCH', '/free', { stripePriceId: 'price_2' }),
      400,
      'VALIDATION_ERROR',
      'default',
    );
    expectError(await plans('POST', '', { name: 'PRO', label: 'Pro' }), 409, 'INVALID_STATE', 'already');
  });

  test.each([{ name: 'a b' }, { label: '' }, { limits: { storage: 1 } }, { stripePriceId: 'prod_1' }])(
    '%j is refused',
    async (fields) => {
      expectError(await plans('POST', '', { name: 'c', label: 'C', ...fields }), 400, 'VALIDATION_ERROR');
    },
  );

  test('the command adds, lists and deletes', async () => {
    await stowage.arrange(['plans', 'create', 'big', '--monthly-traffic-bytes', '1GiB', '--label', 'Big']);
    expect((await stowage.arrange(['plans', 'list'])).items.at(-1)).toMatchObject({
      label: 'Big',
      limits: { monthlyTrafficBytes: 1024 ** 3 },
      workspaceCount: 0,
    });
    await stowage.arrange(['plans', 'delete', 'big']);
    expectError(await plans('DELETE', '/big'), 404, 'NOT_FOUND');
  });
});

describe('traffic', () => {
  test('counts the bytes of downloads, ranges, pictures and ZIPs for their projects, and outlives a restart', async () => {
    const owner = await newOwner(stowage, { name: '=Served' });
    const otherId = (await owner.post('/projects', { name: 'Other' })).body.project.id;
    const { file } = await owner.client.upload('a.txt', 'x'.repeat(1000), { isPublic: true });
    const photo = (await owner.client.upload('a.png', fixtureFor('png'), { projectId: otherId })).file;

    const whole = await send(file.url);
    await send(file.url, { headers: { range: 'bytes=990-5000' } });
    await send(file.url, { method: 'HEAD' });
    await send(file.url, { headers: { 'if-none-match': whole.headers.get('etag') as string } });
    const picture = await send(
      (await owner.client.get(`/files/${photo.fileId}/access?width=8`)).body.access.url,
    );
    const zip = await send(
      (await owner.post('/files/archive', { projectId: owner.projectId })).body.archive.url,
    );
    await stowage.stop();
    await stowage.start();

    const own = 1010 + zip.bytes.length;
    const bytesServed = own + picture.bytes.length;
    expect((await owner.get('/usage/projects')).body.items).toMatchObject([
      { projectId: owner.projectId, bytesServed: own },
      { projectId: otherId, bytesServed: picture.bytes.length },
    ]);
    const usage = await usageOf(owner);
    expect([usage, usage.days.at(-1), usage.months[0]]).toMatchObject(Array(3).fill({ bytesServed }));
    expect(String((await owner.get('/usage/export?served=true')).bytes)).toContain(`,1,1,1000,${own}\r\n`);
    const exported = await administrator.api('GET', `/admin/usage/export?by=workspace&month=${usage.month}`);
    const stored = usage.storedBytes;
    expect(String(exported.bytes).split('\r\n')).toContain(
      `${owner.workspaceId},'=Served,${usage.month},2,2,${stored},${bytesServed},${stored},unlimited,${owner.email}`,
    );
  });

  test.skipIf(isScaled)('a download that is broken off counts only what was sent', async () => {
    const owner = await newOwner(stowage);
    const size = 32 * 1024 ** 2;
    const { file } = await owner.client.upload('big.txt', Buffer.alloc(size, 'a'));
    const reader = (await fetch(file.url)).body?.getReader();
    for (let read = 0; read < 2 * 1024 ** 2; ) read += (await reader?.read())?.value?.length ?? size;
    await reader?.cancel();
    await expect.poll(async () => (await usageOf(owner)).bytesServed).toBeGreaterThan(0);
    expect((await usageOf(owner)).bytesServed).toBeLessThan(size);
  });

  test('past its limit uploads are refused until the next month, and files are still served', async () => {
    const owner = await newOwner(stowage);
    await assign(owner, { overrides: { monthlyTrafficBytes: 5 } });
    const { file } = await owner.client.upload();
    await send(file.url);
    await expect.poll(async () => (await usageOf(owner)).bytesServed).toBe(5);
    expectError(await owner.client.createSession(), 402, 'QUOTA_EXCEEDED', 'traffic');
    expect((await send(file.url)).status).toBe(200);
    await stowage.advanceClock(CHECK_MS);
    expect((await smtp.mailTo(owner.email)).text).toContain('can still be downloaded');
    await nextMonth(stowage);
    expect((await owner.client.createSession()).status).toBe(201);
  });
});

describe('warnings', () => {
  let owner: Dashboard;
  let witness: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage, { name: 'Nearly <full>' });
    witness = await newOwner(stowage);
    await witness.client.upload();
  });

  /**
   * Gives the warnings sent so far, once a check has seen the present state. Workspaces are checked oldest first,
   * so that is when the witness, whose limit is set and then lifted, has been warned and armed again.
   */
  async function afterCheck(endpoint: Endpoint) {
    for (const storageBytes of [6, null]) {
      await assign(witness, { overrides: { storageBytes } });
      await stowage.advanceClock(CHECK_MS);
      await expect
        .poll(() => stowage.sql(`select 1 from usage_alerts where workspace_id = '${witness.workspaceId}'`))
        .toHaveLength(storageBytes === null ? 0 : 1);
    }
    await expect.poll(() => endpoint.deliveries('?status=pending')).toEqual([]);
    return new Set(endpoint.receiver.events('usage.threshold').map(({ id }) => id)).size;
  }

  test('come once at 80% and once at 100%, and again after a raise or in a new month', async () => {
    const named = await addEndpoint(owner, { events: ['usage.threshold'], sources: ['intake'] });
    const unnamed = await addEndpoint(owner, { events: ['file.deleted'] });
    const viewer = await owner.addMember('viewer');
    await assign(owner, { overrides: { monthlyUploads: 5 } });
    for (let count = 0; count < 4; count++) await owner.client.upload();
    await stowage.advanceClock(CHECK_MS);
    expect((await named.receiver.event('usage.threshold')).data).toEqual({
      workspaceId: owner.workspaceId,
      plan: 'unlimited',
      limit: 'monthlyUploads',
      threshold: 80,
      used: 4,
      allowed: 5,
      month: (await usageOf(owner)).month,
    });
    expect((await smtp.mailTo(owner.email)).subject).toBe('Nearly <full>: 80% of this month’s uploads used');

    await owner.client.upload();
    await stowage.kill();
    await stowage.start();
    expect(await afterCheck(named)).toBe(2);
    await named.receiver.event('usage.threshold', { threshold: 100, used: 5 });
    await expect
      .poll(() =>
        smtp
          .mailsTo(owner.email)
          .map(({ subject }) => subject)
          .join(),
      )
      .toContain('100%');

    // Five of six is still past 80%, so only the second warning is armed again.
    await assign(owner, { overrides: { monthlyUploads: 6 } });
    expect(await afterCheck(named)).toBe(2);
    await owner.client.upload();
    expect(await afterCheck(named)).toBe(3);

    await nextMonth(stowage);
    for (let count = 0; count < 5; count++) await owner.client.upload();
    expect(await afterCheck(named)).toBe(4);
    expect([await unnamed.deliveries(), smtp.mailsTo(viewer.email)]).toEqual([[], []]);
  });

  test('storage that hovers at a threshold warns once, and again only after it was well below', async () => {
    await assign(owner, { overrides: {} });
    const add = async (size: number) => (await owner.client.upload('a.txt', 'x'.repeat(size))).file.fileId;
    const { storedBytes } = await usageOf(owner);
    const [large, small] = [await add(790 - storedBytes), await add(10)];
    const named = await addEndpoint(owner, { events: ['usage.threshold'] });
    await assign(owner, { overrides: { storageBytes: 1000 } });
    async function remove(fileId: string, left: number) {
      await owner.client.delete(`/files/${fileId}`);
      await expect.poll(async () => (await usageOf(owner)).storedBytes).toBe(left);
      await afterCheck(named);
    }
    expect(await afterCheck(named)).toBe(1);

    await remove(small, 790);
    await add(10);
    await nextMonth(stowage);
    expect(await afterCheck(named)).toBe(1);

    await remove(large, storedBytes + 10);
    await add(800);
    expect(await afterCheck(named)).toBe(2);
  });
});

test('a suspension stops every way in but a look at the usage, and restoring undoes all of it', async () => {
  const owner = await newOwner(stowage);
  const { client } = owner;
  const path = `/admin/workspaces/${owner.workspaceId}/suspension`;
  const token = await newToken(owner);
  const intake = await activeIntake(owner);
  const visitor = await intake.visitor();
  const { file } = await client.upload('a.png', fixtureFor('png'), { isPublic: true });
  const session = await client.session();
  const urls = [
    file.url,
    `${file.url}?width=16`,
    (await client.get(`/files/${file.fileId}/access?signed=true`)).body.access.url,
    (await owner.post('/files/archive', { projectId: owner.projectId })).body.archive.url,
  ];
  const tryAll = () =>
    Promise.all([
      ...urls.map((url) => send(url)),
      client.get('/public/whoami'),
      token.get('/usage'),
      owner.get('/files'),
    ]);
  const statuses = async () => (await tryAll()).map(({ status }) => status);
  // This also puts the picture in memory.
  expect(await statuses()).toEqual(Array(7).fill(200));

  expectError(await owner.api('PUT', path, { reason: 'None' }), 403, 'FORBIDDEN');
  expectError(await administrator.api('PUT', path, { reason: ' ' }), 400, 'VALIDATION_ERROR');
  expect((await administrator.api('PUT', path, { reason: 'Unpaid invoice' })).status).toBe(200);
  const refusals = [
    ...(await tryAll()),
    await client.put(session.uploadUrl, 'hello'),
    await owner.delete('', { name: 'My workspace' }),
  ];
  for (const refusal of refusals) {
    expectError(refusal, 403, 'FORBIDDEN', 'suspended');
    expect(refusal.body.message).not.toContain('Unpaid');
  }
  expect(String((await send(file.url, { headers: { accept: 'text/html' } })).bytes)).toContain(
    'is suspended',
  );
  expect((await visitor.get()).body.status).toBe('disabled');
  expectError(await visitor.createSession(), 410, 'EXPIRED');
  expect((await owner.get('')).body.workspace.suspension.reason).toBe('Unpaid invoice');
  expect((await usageOf(owner)).storedFiles).toBe(1);
  expect((await smtp.mailTo(owner.email)).text).toContain('Unpaid invoice');
  expect((await administrator.client.createSession()).status).toBe(201);

  await stowage.arrange(['unsuspend', '--workspace', owner.workspaceId]);
  expect(await statuses()).toEqual(Array(7).fill(200));
  expect((await client.put(session.uploadUrl, 'hello')).status).toBe(200);
  expect((await visitor.createSession()).status).toBe(201);
  expect((await smtp.mailTo(owner.email, 2)).subject).toContain('restored');
  expect(await auditTrail(owner, 'workspace.suspended')).toMatchObject([{ actor: administrator.email }]);

  await stowage.arrange(['suspend', '--workspace', owner.workspaceId, '--reason', 'Again']);
  expect(await statuses()).toEqual(Array(7).fill(403));
});
