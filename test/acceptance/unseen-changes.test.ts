import { beforeAll, expect, test } from 'vitest';
import { expectError } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { draftIntake } from '../support/intakes.ts';
import { useStowage } from '../support/stowage.ts';
import { useReceiver } from '../support/webhook-receiver.ts';

const stowage = useStowage();
const receiver = useReceiver();
let owner: Dashboard;
let workspace: string;
beforeAll(async () => {
  owner = await newOwner(stowage);
  workspace = `/workspaces/${owner.workspaceId}`;
});

const webhookPath = async () =>
  `${workspace}/webhooks/${(await owner.post('/webhooks', { url: receiver.url })).body.webhook.id}`;

/** A route, a member, three values for it, and what the audit log says of going from the first to the second. */
// biome-ignore format: a table reads best at one row a line
const CHANGES: [string, () => string | Promise<string>, string, unknown[], string][] = [
  ['a project', () => `${workspace}/projects/${owner.projectId}`, 'uploadCorsOrigins', [[], ['https://a.test'], ['https://b.test']], 'allowed https://a.test'],
  ['an intake', async () => workspace + (await draftIntake(owner)).path, 'maxSubmissions', [null, 2, 3], 'most submissions from none to 2'],
  ['a webhook', webhookPath, 'description', ['A', 'B', 'C'], 'description from "A" to "B"'],
  ['a role', async () => `${workspace}/members/${await (await owner.addMember('viewer')).userId()}`, 'role', ['viewer', 'member', 'admin'], 'from viewer to member'],
  ['a workspace', () => workspace, 'name', ['A', 'B', 'C'], 'from "A" to "B"'],
  ['an account', () => '/me', 'name', ['A', 'B', 'C'], 'from "A" to "B"'],
  ['limits', () => `/admin${workspace}`, 'overrides', [{}, { monthlyUploads: 5000 }, { storageBytes: 9 }], "uploads a month from the plan's Unlimited to 5,000"],
];

test.each(CHANGES)(
  'a change to %s is refused if its sender has not seen the last',
  async (_, route, name, [first, second, third], audited) => {
    const path = await route();
    const change = (value: unknown, expected?: object) =>
      owner.api('PATCH', path, { [name]: value, expected });
    expect((await change(first)).status).toBe(200);
    expect((await change(second, { [name]: first })).status).toBe(200);

    const stale = await change(third, { [name]: first });
    expectError(stale, 409, 'INVALID_STATE', /Somebody else/);
    expect(stale.body.current).toEqual({ [name]: second });
    expectError(await change(third, { misspelt: 1 }), 400, 'VALIDATION_ERROR', /members of the resource/);
    expect((await owner.get('/audit-log?limit=1')).body.items[0].summary).toContain(audited);

    const racing = await Promise.all([first, third].map((value) => change(value, { [name]: second })));
    expect(racing.map(({ status }) => status).sort()).toEqual([200, 409]);
  },
);

test('a rotation is refused if its sender has not seen the overlap that it would end', async () => {
  const path = `${await webhookPath()}/rotate-secret`;
  const body = { overlap: true, expected: { previousSecretExpiresAt: null } };
  expect((await owner.api('POST', path, body)).status).toBe(200);
  expectError(await owner.api('POST', path, body), 409, 'INVALID_STATE');
  expect((await owner.api('POST', path, { overlap: true })).status).toBe(200);
});
