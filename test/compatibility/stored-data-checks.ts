// What must still work of the things that fill.ts made. A check of a later addition must allow for its absence.
import { expect } from 'vitest';
import { verifyWebhook } from '../../sdk/src/webhooks.ts';
import { Client, callApi, type Reply, send } from '../support/client.ts';
import { Dashboard, PASSWORD, signIn } from '../support/dashboard.ts';
import type { Stowage } from '../support/stowage.ts';
import { HOUR, sha256 } from '../support/values.ts';
import type { WebhookReceiver } from '../support/webhook-receiver.ts';

export type Filled = Reply['body'];

const shownTime = ({ completedAt, createdAt }: Filled) => Date.parse(completedAt ?? createdAt);

/** A later version may add members to a reply, but not lose or change one. */
export async function expectSameRecords(stowage: Stowage, { ids, accounts, replies }: Filled) {
  const owner = new Dashboard(stowage, new Client(stowage.url, ids), accounts.email, accounts.cookie);
  for (const [path, body] of Object.entries<Filled>(replies)) {
    // The first release listed submissions by their start, although it showed when they were sent.
    if (path.endsWith('/submissions')) body.items.sort((one, other) => shownTime(other) - shownTime(one));
    expect((await owner.get(path)).body, `GET ${path}`).toMatchObject(body);
  }
}

export async function expectAccounts({ url }: Stowage, { ids, accounts, files }: Filled) {
  const cookie = await signIn(url, accounts.email, accounts.password);
  const redeem = async (path: string, token: string) =>
    (await callApi(url, 'POST', path, { token, password: PASSWORD })).status;
  expect(await redeem('/auth/invitation', accounts.invitationToken)).toBe(200);
  expect(await redeem('/auth/reset-password', accounts.resetToken)).toBe(200);

  const [reader, revoked] = [accounts.readerKey, accounts.revokedKey].map(
    (apiKey) => new Client(url, { ...ids, apiKey }),
  );
  const file = `/files/${files[0].fileId}`;
  expect((await reader.get(file)).status).toBe(200);
  expect((await reader.delete(file)).status).toBe(403);
  expect((await revoked.get(file)).status).toBe(401);

  const headers: Record<string, string> = accounts.accessToken
    ? { authorization: `Bearer ${accounts.accessToken}` }
    : { cookie };
  const found = await callApi(
    url,
    'GET',
    `/workspaces/${ids.workspaceId}/files?metadata.order=17`,
    undefined,
    headers,
  );
  expect(found.body.items).toMatchObject([{ id: files[2].fileId }]);
}

export async function expectFiles(
  stowage: Stowage,
  api: Client,
  { files, thumbnail, deleted, erased }: Filled,
) {
  for (const file of [...files, thumbnail])
    expect(sha256((await send(file.url)).bytes), file.url).toBe(file.sha256);
  expect((await send(deleted.url)).status).toBe(404);
  if (erased) await expect.poll(async () => (await send(erased.url)).status).toBe(404);
  // A new file joins the old folders instead of making twins of them.
  const folders = async () => (await stowage.sql('select id from folders order by id')).map(({ id }) => id);
  const before = await folders();
  expect((await api.upload('Album/Été/beside.txt')).session.status).toBe('COMPLETED');
  expect(await folders()).toEqual(before);
}

export async function expectSessions(api: Client, { sessions, unscanned }: Filled) {
  const { pending, sent, resumable, repeatable } = sessions;
  expect((await api.put(pending.uploadUrl)).status).toBe(200);
  const headers = {
    'tus-resumable': '1.0.0',
    'content-type': 'application/offset+octet-stream',
    'upload-offset': '2',
  };
  expect((await send(resumable.resumableUrl, { method: 'PATCH', headers, body: 'llo' })).status).toBe(204);
  for (const { uploadId } of [pending, sent, resumable])
    expect((await api.complete(uploadId)).status).toBe(202);
  for (const { uploadId } of [pending, sent, resumable, unscanned])
    expect((await send((await api.settled(uploadId)).file.url)).bytes.toString()).toBe('hello');
  expect((await api.createSession({}, { 'idempotency-key': repeatable.key })).body.uploadId).toBe(
    repeatable.uploadId,
  );
}

export async function expectIntakes(
  { url }: Stowage,
  { ids, accounts, intakes: { locked, gated, personal } }: Filled,
) {
  const post = async (slug: string, path: string, body: object, headers = {}) =>
    (await callApi(url, 'POST', `/intake/${slug}${path}`, body, headers)).status;
  expect((await send(`${url}/api/v1/intake/${locked.slug}/logo`)).status).toBe(200);
  expect(await post(locked.slug, '/verify-password', { password: locked.password })).toBe(201);
  expect(await post(locked.slug, '/finalize', {}, { authorization: `Bearer ${locked.token}` })).toBe(200);
  expect(await post(gated.slug, '/verify-email-otp', { email: gated.email, code: gated.code })).toBe(201);

  const open = (slug: string, token: string) =>
    callApi(url, 'POST', `/intake/${slug}/open-request`, { token });
  if (personal)
    expect((await open(personal.slug, personal.token)).body.submissionId).toBe(personal.submissionId);
  // An intake from before there were requests takes them.
  const asking = { recipients: [{ email: 'new@example.com' }], send: false };
  const path = `/workspaces/${ids.workspaceId}/intakes/${gated.id}/requests`;
  const { requests } = (await callApi(url, 'POST', path, asking, { cookie: accounts.cookie })).body;
  expect((await open(gated.slug, requests[0].url.split('#r=')[1])).status).toBe(201);
}

/** Moves the clock, so it comes last. */
export async function expectOwedEvents(stowage: Stowage, receiver: WebhookReceiver, filled: Filled) {
  await stowage.advanceClock(HOUR);
  for (const { fileId } of [...filled.files, filled.unscanned])
    await receiver.event('file.uploaded', { fileId });
  await receiver.event('file.deleted', { fileId: filled.deleted.fileId });
  await receiver.event('intake.completed');
  const { raw, signature, event } = await receiver.request(1);
  for (const secret of filled.webhookSecrets)
    expect(await verifyWebhook(raw, signature, secret, { toleranceSeconds: 7200 })).toEqual(event);
}
