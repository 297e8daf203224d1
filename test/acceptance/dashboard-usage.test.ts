import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { auditTrail } from '../support/audit-trail.ts';
import { callApi, expectError } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { nextMonth } from '../support/months.ts';
import { useStowage } from '../support/stowage.ts';

const stowage = useStowage({ movableClock: true });
let administrator: Dashboard;
let owner: Dashboard;

beforeAll(async () => {
  administrator = await newOwner(stowage);
  owner = await newOwner(stowage, { plan: 'free', name: 'Tenant' });
});

describe('usage over two months', () => {
  let earlier: string;
  let current: string;
  let doomedId: string;

  beforeAll(async () => {
    const { client } = owner;
    await owner.patch(`/projects/${owner.projectId}`, { name: 'Reçus, "2026"' });
    doomedId = (await owner.post('/projects', { name: '=1+1' })).body.project.id;
    earlier = await nextMonth(stowage);
    await client.upload('a.txt', 'hello');
    await client.upload('b.txt', 'seven b', { projectId: doomedId });
    current = await nextMonth(stowage);
    await client.delete(`/files/${(await client.upload('c.txt', 'abc')).file.fileId}`);
    await client.delete(`/uploads/session/${(await client.session()).uploadId}`);
    await owner.delete(`/projects/${doomedId}`);
    await administrator.client.upload();
  });

  test('this month stands against the limits; deleting refunds storage but not uploads', async () => {
    await expect.poll(async () => (await owner.get('/usage')).body.usage.storedBytes).toBe(5);
    const { usage } = (await owner.get('/usage')).body;
    expect(usage).toMatchObject({
      plan: 'free',
      limits: { monthlyUploads: 500, monthlyAttempts: 1500, maxFileSize: 52_428_800 },
      month: current,
      attempts: 2,
      uploads: 1,
      uploadedBytes: 3,
      storedFiles: 1,
      resetsAt: expect.stringMatching(/-01T00:00:00.000Z$/),
      months: [
        { month: current, attempts: 2, uploads: 1, uploadedBytes: 3 },
        { month: earlier, attempts: 2, uploads: 2, uploadedBytes: 12 },
      ],
    });
    expect(usage.days).toHaveLength(30);
    expect(usage.days.slice(-2)).toEqual([
      { day: `${current}-01`, attempts: 0, uploads: 0, uploadedBytes: 0, bytesServed: 0 },
      { day: `${current}-02`, attempts: 2, uploads: 1, uploadedBytes: 3, bytesServed: 0 },
    ]);
  });

  test('a deleted project is listed only for the months that it was used in', async () => {
    expect((await owner.get('/usage/projects')).body.items).toMatchObject([
      { projectId: owner.projectId, deleted: false, attempts: 2, uploads: 1, storedBytes: 5 },
    ]);
    const { nextCursor } = (await owner.get(`/usage/projects?month=${earlier}&limit=1`)).body;
    expect((await owner.get(`/usage/projects?month=${earlier}&cursor=${nextCursor}`)).body).toMatchObject({
      items: [{ projectId: doomedId, deleted: true, uploads: 1, uploadedBytes: 7 }],
      nextCursor: null,
    });
  });

  test('the export is safe for a spreadsheet, and is audited', async () => {
    const { headers, bytes } = await owner.get('/usage/export');
    expect(headers.get('content-type')).toBe('text/csv; charset=utf-8');
    expect(headers.get('content-disposition')).toMatch(/^attachment; filename="?stowage-usage\.csv/);
    expect(bytes.toString().split('\r\n')).toEqual([
      '\ufeffMonth,Project ID,Project,Uploads,Attempts,Bytes uploaded',
      `${earlier},${owner.projectId},"Reçus, ""2026""",1,1,5`,
      `${earlier},${doomedId},'=1+1,1,1,7`,
      `${current},${owner.projectId},"Reçus, ""2026""",1,2,3`,
      '',
    ]);
    expect((await owner.get(`/usage/export?month=${current}`)).bytes.toString()).not.toContain(doomedId);
    expect(await auditTrail(owner, 'usage.exported')).toMatchObject([
      { actor: owner.email, summary: 'Exported the usage of every month' },
      { summary: `Exported the usage of ${current}` },
    ]);
  });

  test.each(['2026-13', '2026-1', '0000-01', 'June', ''])('the month %j is refused', async (month) => {
    expectError(await owner.get(`/usage/projects?month=${month}`), 400, 'VALIDATION_ERROR', 'month');
    expectError(await owner.get(`/usage/export?month=${month}`), 400, 'VALIDATION_ERROR', 'month');
  });
});

describe('assigning plans', () => {
  const assign = (body: unknown, id = owner.workspaceId) =>
    administrator.api('PATCH', `/admin/workspaces/${id}`, body);

  test('the administrator lists every workspace, a page at a time', async () => {
    const first = (await administrator.api('GET', '/admin/workspaces?limit=2')).body;
    expect(first.items.map(({ id }) => id)).toEqual([stowage.first.workspaceId, administrator.workspaceId]);
    expect(
      (await administrator.api('GET', `/admin/workspaces?cursor=${first.nextCursor}`)).body,
    ).toMatchObject({
      items: [{ id: owner.workspaceId, name: 'Tenant', plan: 'free', overrides: {} }],
      nextCursor: null,
    });
  });

  test('a plan and overrides bind the next upload, and show in the audit log of that workspace', async () => {
    const overrides = { maxFileSize: 4, sessionsPerMinute: null };
    expect((await assign({ plan: 'pro', overrides })).body.workspace).toMatchObject({
      plan: 'pro',
      overrides,
    });
    expect((await owner.get('/usage')).body.usage.limits).toMatchObject({
      ...overrides,
      monthlyUploads: 50_000,
    });
    expectError(await owner.client.createSession(), 400, 'VALIDATION_ERROR');

    expect((await assign({ plan: 'starter' })).body.workspace.overrides).toEqual(overrides);
    await assign({ overrides: { monthlyUploads: 0 } });
    expectError(await owner.client.createSession(), 402, 'QUOTA_EXCEEDED');
    await assign({ overrides: {} });
    expect((await owner.client.createSession()).status).toBe(201);

    const exported = String((await administrator.api('GET', '/admin/usage/export')).bytes);
    expect(exported).toMatch(/^\ufeffWorkspace ID,Workspace,Month,/);
    expect(exported).toMatch(new RegExp(`^${owner.workspaceId},.*,${owner.projectId},`, 'm'));
    expectError(await owner.api('GET', '/admin/usage/export'), 403, 'FORBIDDEN');

    const entries = await auditTrail(owner, 'limits.changed');
    expect(entries.map(({ actor }) => actor)).toEqual(Array(4).fill(administrator.email));
    expectError(
      await administrator.api('GET', `/workspaces/${owner.workspaceId}/projects`),
      404,
      'NOT_FOUND',
    );
  });

  test.each([
    { plan: 'gold' },
    { overrides: { maxFileSize: 5 * 1024 ** 3 + 1 } },
    { overrides: { maxFileSize: null } },
    { overrides: { monthlyUploads: -1 } },
    { overrides: { monthlyUpload: 5 } },
  ])('%j is refused', async (body) => {
    expectError(await assign(body), 400, 'VALIDATION_ERROR');
  });

  test('an unknown workspace is not found', async () => {
    for (const id of [randomUUID(), 'nope']) expectError(await assign({ plan: 'pro' }, id), 404, 'NOT_FOUND');
  });

  test('nobody else can, not even the owner, and no other site', async () => {
    const path = `/admin/workspaces/${owner.workspaceId}`;
    const body = { plan: 'unlimited' };
    for (const request of [
      ['GET', '/admin/workspaces', undefined] as const,
      ['PATCH', path, body] as const,
    ]) {
      expectError(await owner.api(...request), 403, 'FORBIDDEN', 'administrator');
      expectError(await administrator.client.call(...request), 401, 'UNAUTHORIZED');
      expectError(await callApi(stowage.url, ...request), 401, 'UNAUTHORIZED');
    }
    expectError(
      await administrator.api('PATCH', path, body, { origin: 'https://example.com' }),
      403,
      'FORBIDDEN',
    );
    expect((await owner.get('/usage')).body.usage.plan).not.toBe('unlimited');
  });
});
