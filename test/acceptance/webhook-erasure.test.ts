import { beforeAll, expect, it } from 'vitest';
import { eicar } from '../fixtures/index.ts';
import { expectError } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { DAY, HOUR, SECOND } from '../support/values.ts';
import { addEndpoint, type Endpoint } from '../support/webhook-endpoint.ts';

const smtp = useSmtp();
const stowage = useStowage({ movableClock: true, env: () => smtp.env });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const TABLES = ['webhooks', 'webhook_deliveries', 'webhook_attempts', 'webhook_mentions'];
const stored = async () =>
  JSON.stringify(await Promise.all(TABLES.map((table) => stowage.sql(`select * from ${table}`))));
const echo =
  (status: number) =>
  (response, { raw }) =>
    response.writeHead(status).end(raw);
const settled = (endpoint: Endpoint) => expect.poll(() => endpoint.deliveries('?status=pending')).toEqual([]);

it("a deleted file's name and metadata leave the log within a day, and other files' stay", async () => {
  const endpoint = await addEndpoint(owner, {}, echo(200));
  const uploadsOnly = await addEndpoint(owner, { events: ['file.uploaded'] });
  const { file } = await owner.client.upload('hidden-folder/hidden-name.txt', 'hello', {
    metadata: { note: 'hidden-value' },
  });
  await owner.client.upload('kept-name.txt');
  await owner.patch(`/files/${file.fileId}`, { name: 'hidden-again.txt' });
  await owner.client.delete(`/files/${file.fileId}`);
  await Promise.all([endpoint, uploadsOnly].map(settled));
  expect(await stored()).toContain('hidden-value');

  await stowage.advanceClock(23 * HOUR);
  await expect.poll(stored).not.toContain('hidden-');
  const [deleted, updated, kept] = await endpoint.deliveries();
  expect(kept).toMatchObject({ subject: 'kept-name.txt', erased: false });
  expect(updated).toMatchObject({ subject: '', erased: true, canResend: false });
  expectError(
    await owner.post(`${endpoint.path}/deliveries/${updated.id}/resend`),
    409,
    'INVALID_STATE',
    /erased/,
  );
  expect((await owner.post(`${endpoint.path}/deliveries/${deleted.id}/resend`)).status).toBe(202);
  expect((await endpoint.receiver.request(5)).event).toMatchObject({
    id: deleted.eventId,
    data: { fileId: file.fileId, name: '' },
  });
});

it('an event that is still owed keeps its name until it has been delivered', async () => {
  const [owed, done] = [
    await addEndpoint(owner, { events: ['file.deleted'] }, echo(500)),
    await addEndpoint(owner),
  ];
  const { file } = await owner.client.upload('owed-name.txt');
  await owner.client.delete(`/files/${file.fileId}`);
  await Promise.all([settled(done), owed.attempted()]);
  await stowage.advanceClock(23 * HOUR);
  await expect.poll(() => done.deliveries()).toMatchObject([{ erased: true }, { erased: true }]);
  await owed.attempted(2);
  owed.receiver.respond = echo(200);
  await stowage.advanceClock(HOUR);
  await settled(owed);
  expect(owed.receiver.requests.at(-1).event.data.name).toBe('owed-name.txt');
  await stowage.advanceClock(23 * HOUR);
  await expect.poll(stored).not.toContain('owed-name');
});

it("a deleted project's file.deleted events stay owed, and then all its names go", async () => {
  const projectId = (await owner.post('/projects', { name: 'Doomed' })).body.project.id;
  const endpoint = await addEndpoint(
    owner,
    { projectIds: [projectId], events: ['file.deleted', 'upload.failed'] },
    500,
  );
  await owner.client.upload('doomed-good.txt', 'hello', { projectId });
  await owner.client.upload('doomed-bad.txt', eicar(), { projectId });
  expect((await owner.delete(`/projects/${projectId}`)).status).toBe(200);
  await expect.poll(async () => (await endpoint.read()).projectIds).toEqual([]);
  await endpoint.attempted();

  const { file } = await owner.client.upload();
  await owner.client.delete(`/files/${file.fileId}`);
  endpoint.receiver.respond = 200;
  await stowage.advanceClock(HOUR);
  await expect
    .poll(() => endpoint.deliveries())
    .toMatchObject([
      { type: 'file.deleted', subject: 'doomed-good.txt', status: 'delivered' },
      { type: 'upload.failed', status: 'delivered' },
    ]);
  await stowage.advanceClock(22 * HOUR);
  await expect.poll(stored).not.toContain('doomed-');
});

it("an erased submission's address, answers and file names leave the log within a day", async () => {
  const endpoint = await addEndpoint(owner, { events: ['intake.completed', 'upload.failed'] }, echo(200));
  const email = 'private-visitor@example.com';
  const intake = await activeIntake(owner, {
    accessMode: 'email_verify',
    allowedEmails: [email],
    questions: { note: 'optional' },
  });
  const visitor = await intake.verified(smtp, email);
  const { fileId } = await visitor.upload('private-first.txt');
  await visitor.upload('private-second.txt');
  await visitor.upload('private-refused.txt', eicar());
  await visitor.finalize({ note: 'private-note' });
  await settled(endpoint);

  await owner.delete(`/files/${fileId}`);
  await stowage.advanceClock(23 * HOUR);
  await expect.poll(stored).not.toContain('private-first');
  for (const kept of [email, 'private-second', 'private-refused', 'private-note'])
    expect(await stored()).toContain(kept);

  expect((await owner.delete(`${intake.path}/submissions/${visitor.submissionId}`)).status).toBe(200);
  await stowage.advanceClock(23 * HOUR);
  await expect.poll(stored).not.toContain('private-');
});

it('a deleted endpoint gets nothing more, and its log goes', async () => {
  const endpoint = await addEndpoint(owner, {}, 500);
  await owner.client.upload();
  await endpoint.attempted();
  await stowage.advanceClock(10 * SECOND);
  const { delivery } = await endpoint.attempted(2);
  expect((await owner.delete(endpoint.path)).body).toEqual({ success: true });
  await owner.client.upload();
  await stowage.advanceClock(2 * HOUR);
  await expect.poll(stored).not.toContain(endpoint.id);
  expect(await stored()).not.toContain(delivery.id);
  expect(endpoint.receiver.requests).toHaveLength(2);
});

it('the log keeps a delivery for 30 days', async () => {
  const endpoint = await addEndpoint(owner);
  await owner.client.upload('old.txt');
  const { delivery } = await endpoint.attempted();
  await stowage.advanceClock(2 * HOUR);
  await owner.client.upload('newer.txt');
  await endpoint.attempted();
  await stowage.advanceClock(30 * DAY - HOUR);
  await expect.poll(() => endpoint.deliveries()).toMatchObject([{ subject: 'newer.txt' }]);
  expect(await stored()).not.toContain(delivery.id);
});
