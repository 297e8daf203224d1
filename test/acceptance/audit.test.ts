import { beforeAll, expect, test } from 'vitest';
import type { AuditEntry } from '../../src/contract/dashboard/audit.ts';
import { callApi, expectError } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';

const DAY = 86_400_000;

const stowage = useStowage({ movableClock: true });
let owner: Dashboard;
let admin: Dashboard;
let midnight: string;

beforeAll(async () => {
  owner = await newOwner(stowage);
  await callApi(stowage.url, 'POST', '/auth/sign-in/email', { email: owner.email, password: 'wrong' });
  admin = await owner.addMember('admin');
  midnight = new Date(stowage.now() + DAY / 2).toISOString();
  await stowage.advanceClock(DAY);
  await admin.post('/projects', { name: 'Reports, "final"' });
});

const entries = async (query = ''): Promise<AuditEntry[]> =>
  (await owner.get(`/audit-log?${query}`)).body.items;
const actions = async (query: string) => (await entries(query)).map(({ action }) => action);

test('it holds sign-ins and changes, newest first, with who and from where', async () => {
  const all = await entries();
  expect(all[0]).toMatchObject({
    action: 'project.created',
    actor: admin.email,
    actorId: await admin.userId(),
    address: '127.0.0.1',
  });
  expect(all.map(({ createdAt }) => createdAt)).toEqual(
    all
      .map(({ createdAt }) => createdAt)
      .sort()
      .reverse(),
  );
  expect(await actions(`actor=${owner.email}`)).toEqual(['invitation.created', 'user.signed_in']);
  expect(await entries('action=user.sign_in_failed')).toMatchObject([
    { actor: 'unknown', actorId: null, address: '127.0.0.1', summary: expect.stringContaining(owner.email) },
  ]);
  expect(await actions('actor=command+line')).toContain('member.added');
});

test('it filters by action, person and time, and says which values occur', async () => {
  expect(await entries('action=user.signed_in')).toMatchObject([
    { actor: admin.email },
    { actor: owner.email },
  ]);
  expect(await entries(`action=user.signed_in&actor=${admin.email}`)).toHaveLength(1);
  expect(await actions(`from=${midnight}`)).toEqual(['project.created']);
  expect(await entries(`to=${midnight}`)).toEqual((await entries()).slice(1));
  expect((await owner.get('/audit-log/filters')).body).toEqual({
    actions: [...new Set(await actions(''))].sort(),
    actors: [admin.email, 'command line', owner.email, 'unknown'],
  });
});

test('its pages miss and repeat nothing', async () => {
  const paged: AuditEntry[] = [];
  for (let cursor: string | null = ''; cursor !== null; ) {
    const { body } = await owner.get(`/audit-log?limit=1&cursor=${cursor}`);
    paged.push(...body.items);
    cursor = body.nextCursor;
  }
  expect(paged).toEqual(await entries());
});

test.each(['from=yesterday', 'to=2030-02-31T00:00:00Z', 'cursor=nonsense', 'limit=0', 'action=a&action=b'])(
  '%s is refused',
  async (query) => {
    expectError(await owner.get(`/audit-log?${query}`), 400, 'VALIDATION_ERROR');
  },
);

test('it exports as CSV, which is recorded too', async () => {
  const { headers, bytes } = await owner.get(`/audit-log/export?action=project.created&from=${midnight}`);
  expect(headers.get('content-type')).toContain('text/csv');
  expect(bytes.toString().trim().split('\r\n')).toEqual([
    'Time,Actor,Address,Action,Summary,Target',
    expect.stringContaining('Reports, ""final""'),
  ]);
  expect((await entries())[0].action).toBe('audit_log.exported');
});

test('entries outlive their member, and go after 400 days', async () => {
  await owner.delete(`/members/${await admin.userId()}`);
  expect(await actions(`actor=${admin.email}`)).toContain('project.created');
  await stowage.advanceClock(401 * DAY);
  await expect.poll(entries).toEqual([]);
});
