// Which routes a limited member may use is in boundaries.test.ts. This is how the limit is set, and what follows it.
import { randomUUID } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { callApi } from '../support/client.ts';
import { type Dashboard, newAddress, newOwner, tokenOf } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { newToken } from '../support/tokens.ts';

const smtp = useSmtp();
const stowage = useStowage({ env: () => smtp.env });
let owner: Dashboard;
let one: string;
let two: string;

const newProject = async () => (await owner.post('/projects', { name: 'Another' })).body.project.id;
const seenBy = async (who: Dashboard) =>
  (await who.get('/projects')).body.items.map(({ id }: { id: string }) => id);
const change = async (who: Dashboard, body: object) => owner.patch(`/members/${await who.userId()}`, body);

beforeAll(async () => {
  owner = await newOwner(stowage);
  [one, two] = [owner.projectId, await newProject()];
});

test('a limit comes with the invitation, outlasts a change of role, and ends with ownership', async () => {
  const member = await owner.addMember('member', newAddress(), [one]);
  expect((await member.api('GET', '/me')).body.workspaces).toMatchObject([{ projectIds: [one] }]);
  expect((await change(member, { role: 'admin' })).body.member).toMatchObject({ projectIds: [one] });
  expect(await seenBy(member)).toEqual([one]);

  expect((await change(member, { projectIds: [two, two] })).body.member).toMatchObject({
    role: 'admin',
    projectIds: [two],
  });
  expect(await seenBy(member)).toEqual([two]);
  expect((await owner.get('/audit-log?action=member.projects_changed')).body.items).toHaveLength(1);
  expect((await change(member, { projectIds: null, expected: { projectIds: [one] } })).status).toBe(409);

  for (const bad of [{}, { projectIds: [] }, { role: 'owner', projectIds: [one] }])
    expect((await change(member, bad)).status).toBe(400);
  expect((await change(member, { projectIds: [randomUUID()] })).status).toBe(404);
  expect((await change(member, { role: 'owner' })).body.member.projectIds).toBeNull();
  expect((await change(member, { projectIds: [one] })).body.message).toContain('An owner cannot be limited');
  const invited = await owner.post('/invitations', { email: newAddress(), role: 'owner', projectIds: [one] });
  expect(invited.body.message).toContain('An owner cannot be limited');
});

test('limiting an admin narrows their tokens, revokes their invitations and ends their notices', async () => {
  const admin = await owner.addMember('admin');
  const [wide, forTwo] = [
    await newToken(admin, { role: 'admin' }),
    await newToken(admin, { projectIds: [two] }),
  ];
  const owners = await newToken(owner);
  const { link } = (await admin.post('/invitations', { email: newAddress(), role: 'admin', sendMail: false }))
    .body;
  const form = await activeIntake(admin, { projectId: two, notifyOwner: true });
  await change(admin, { projectIds: [one] });

  expect(await seenBy(wide)).toEqual([one]);
  expect((await wide.get('/api-keys')).status).toBe(403);
  expect(await forTwo.get('/files')).toMatchObject({
    status: 403,
    body: { message: expect.stringContaining('no longer see') },
  });
  expect((await callApi(stowage.url, 'GET', `/auth/invitation?token=${tokenOf(link)}`)).status).toBe(404);

  expect(
    (await admin.post('/tokens', { name: 'Wider', role: 'viewer', projectIds: [one, two] })).status,
  ).toBe(404);
  expect(await seenBy(await newToken(admin))).toEqual([one]);
  expect((await admin.get('/tokens')).body.items).toMatchObject([
    { effectiveProjectIds: [one] },
    { effectiveProjectIds: [] },
    { effectiveProjectIds: [one] },
  ]);
  expect((await admin.delete(`/tokens/${owners.tokenId}`)).status).toBe(404);

  const visitor = await form.visitor();
  await visitor.upload();
  await visitor.finalize();
  await smtp.mailTo(owner.email);
  expect(smtp.mailsTo(admin.email)).toEqual([]);

  await change(admin, { projectIds: null });
  expect(await seenBy(forTwo)).toEqual([two]);
});

test('a member whose only project is deleted sees none, and can be given another or leave', async () => {
  const doomed = await newProject();
  const member = await owner.addMember('viewer', newAddress(), [doomed]);
  await owner.delete(`/projects/${doomed}`);
  expect(await seenBy(member)).toEqual([]);
  expect((await member.get('/files')).body.items).toEqual([]);
  await change(member, { projectIds: [doomed, one] });
  expect(await seenBy(member)).toEqual([one]);
  expect((await member.api('DELETE', `/me/workspaces/${owner.workspaceId}`)).status).toBe(200);
});
