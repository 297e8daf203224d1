// Fills FILL_DIR with `data`, its `backup`, and `filled.json`: what the users of that server would still hold.
// Later commits run this very file and read what it wrote, so keep the variables, and only add to filled.json.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eicar, png } from '../fixtures/index.ts';
import { editPlan, useStripe } from '../support/billing.ts';
import { type Reply, send } from '../support/client.ts';
import { type Dashboard, newAddress, newOwner, PASSWORD, tokenOf } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useOidcProvider } from '../support/oidc.ts';
import { useSmtp } from '../support/smtp.ts';
import { startStowage } from '../support/stowage.ts';
import { numberedText, sha256 } from '../support/values.ts';
import { fillSignIn } from './stored-sign-in.ts';

/** The receiver refuses every delivery while this runs. */
const { FILL_DIR = '', FILL_RECEIVER_URL } = process.env;
const smtp = useSmtp();
const stripe = useStripe();
const provider = useOidcProvider();

async function ok(pending: Promise<Reply>) {
  const { status, body } = await pending;
  expect(status, body?.message).toBeLessThan(300);
  return body;
}

async function fillAccounts(owner: Dashboard) {
  const member = await owner.addMember('member');
  await ok(member.api('POST', '/auth/forgot-password', { email: member.email }));
  const limited = await owner.addMember('viewer', newAddress(), [owner.projectId]);
  await ok(limited.api('POST', '/auth/change-email', { email: newAddress(), password: PASSWORD }));
  const invited = await ok(
    owner.post('/invitations', { email: newAddress(), role: 'viewer', sendMail: false }),
  );
  const newKey = () =>
    ok(
      owner.post('/api-keys', { name: 'Reader', permissions: ['files.read'], projectIds: [owner.projectId] }),
    );
  const [reader, revoked] = [await newKey(), await newKey()];
  await ok(owner.delete(`/api-keys/${revoked.apiKey.id}`));
  return {
    email: owner.email,
    password: PASSWORD,
    cookie: owner.cookie,
    resetToken: tokenOf((await smtp.mailTo(member.email)).links[0]),
    invitationToken: tokenOf(invited.link),
    readerKey: reader.key,
    accessToken: (await ok(owner.post('/tokens', { name: 'Script', role: 'viewer' }))).token,
    revokedKey: revoked.key,
  };
}

async function fillFiles(owner: Dashboard) {
  const { client } = owner;
  const uploads = [
    ['Album/Été/picture.png', png(400, 200), {}],
    ['public.txt', 'hello', { isPublic: true }],
    ['long.txt', numberedText(300_000), { metadata: { order: '17' } }],
  ] as const;
  const files = [];
  for (const [name, content, fields] of uploads) {
    const { fileId, url } = (await client.upload(name, content, fields)).file;
    files.push({ fileId, url, sha256: sha256(content) });
  }
  const { url } = (await ok(client.get(`/files/${files[0].fileId}/access?variant=thumb_160`))).access;
  await ok(owner.post('/files/archive', { fileIds: [files[0].fileId] }));
  await client.upload('infected.txt', eicar());
  // A download, for the file's history.
  await ok(send(files[1].url));
  return { files, thumbnail: { url, sha256: sha256((await send(url)).bytes) } };
}

/** Each is for the five bytes `hello`. */
async function fillSessions({ client }: Dashboard) {
  const [pending, sent, resumable] = [await client.session(), await client.session(), await client.session()];
  await client.put(pending.uploadUrl, 'hello', 'text/plain', { origin: 'https://other.example.com' });
  await ok(client.put(sent.uploadUrl));
  const headers = {
    'tus-resumable': '1.0.0',
    'content-type': 'application/offset+octet-stream',
    'upload-offset': '0',
  };
  await ok(send(resumable.resumableUrl, { method: 'PATCH', headers, body: 'he' }));
  const repeatable = await ok(client.createSession({}, { 'idempotency-key': 'once' }));
  return { pending, sent, resumable, repeatable: { key: 'once', uploadId: repeatable.uploadId } };
}

async function fillIntakes(owner: Dashboard) {
  const logo = `data:image/png;base64,${png(8, 8).toString('base64')}`;
  const locked = await activeIntake(owner, {
    accessMode: 'password',
    password: PASSWORD,
    branding: { logo },
  });
  const [done, underWay] = [await locked.visitor(PASSWORD), await locked.visitor(PASSWORD)];
  await done.upload();
  await done.finalize();
  await underWay.upload();

  const email = newAddress('visitor');
  const gated = await activeIntake(owner, { accessMode: 'email_verify', allowedEmails: [email] });
  const code = await gated.stranger().askForCode(smtp, email);
  await ok(owner.post(`${gated.path}/share-link`, { emails: [email] }));
  const personal = await activeIntake(owner, {
    accessMode: 'personal',
    review: true,
    reminders: { daysAfter: [1] },
  });
  const [request] = await personal.ask([{ email, name: 'Asked' }], {
    dueAt: '2999-01-01T00:00:00Z',
    send: false,
  });
  const asked = await personal.requested(request.url);
  const file = await asked.upload();
  await asked.finalize();
  await personal.decide(asked, [file, 'rejected', 'Blurred']);
  await ok(owner.post('/intake-templates', { intakeId: personal.data.id, name: 'Yearly' }));
  return {
    personal: {
      slug: personal.data.slug,
      token: request.url.split('#r=')[1],
      submissionId: asked.submissionId,
    },
    locked: { id: locked.data.id, slug: locked.data.slug, password: PASSWORD, token: underWay.token },
    gated: { id: gated.data.id, slug: gated.data.slug, email, code },
  };
}

async function fillBilling(owner: Dashboard) {
  const { account } = stripe;
  await editPlan(owner, 'pro', { stripePriceId: account.addPrice(4500) });
  const { url } = await ok(owner.post('/billing/checkout', { plan: 'pro' }));
  account.pay(url.split('/').at(-1));
  await ok(owner.post('/billing/refresh'));
}

test('fill a data directory with every kind of record', async () => {
  const stowage = await startStowage({
    env: async (port) => ({
      ...smtp.env,
      ...stripe.env,
      ...(await provider.env(port)),
      STOWAGE_DATA_DIR: join(FILL_DIR, 'data'),
      STOWAGE_UPLOAD_TTL_SECONDS: '3600',
    }),
  });
  const owner = await newOwner(stowage);
  const { client, workspaceId, projectId } = owner;
  const project = { uploadCorsOrigins: ['https://app.example.com'], retentionDays: 365 };
  await ok(owner.patch(`/projects/${projectId}`, project));
  const { webhook, secret } = await ok(owner.post('/webhooks', { url: FILL_RECEIVER_URL }));
  const rotated = await ok(owner.post(`/webhooks/${webhook.id}/rotate-secret`, { overlap: true }));
  const made = {
    accounts: await fillAccounts(owner),
    signIn: await fillSignIn(stowage, provider),
    ...(await fillFiles(owner)),
    sessions: await fillSessions(owner),
    intakes: await fillIntakes(owner),
  };
  const deleted = (await client.upload('deleted.txt')).file;
  const erased = (await client.upload('erased.txt', 'hello', { metadata: { userId: '7' } })).file;
  await expect.poll(() => stowage.sql('select 1 from webhook_attempts')).not.toEqual([]);

  await fillBilling(owner);
  await ok(owner.api('POST', '/admin/plans', { name: 'tiny', label: 'Tiny', limits: { storageBytes: 5 } }));
  await (await stowage.workspace({ plan: 'tiny' })).upload();
  // A worker checks the limits as it starts.
  await stowage.stop();
  await stowage.start();
  await expect.poll(() => stowage.sql('select 1 from usage_alerts')).not.toEqual([]);

  // Without a worker, what is done from here on stays owed.
  await stowage.stop();
  stowage.options.args = ['--role', 'api,edge'];
  // And it is encrypted, so that both kinds of blob are there.
  const env = { STOWAGE_ENCRYPTION_KEY: Buffer.alloc(32, 'fill').toString('base64') };
  await stowage.start({ ...env, STOWAGE_SIGN_UP: 'open' });
  await ok(owner.api('POST', '/auth/sign-up', { email: newAddress() }));
  await ok(client.delete(`/files/${deleted.fileId}`));
  await ok(owner.post('/erasures', { projectId, metadata: { userId: '7' } }));
  const unscanned = await ok(client.direct([['unscanned.txt', 'hello']]));

  const { locked, gated } = made.intakes;
  const paths = [
    ...['', '/members', '/invitations', '/projects', '/audit-log', '/files', '/intakes', '/billing'],
    ...[`/folders?projectId=${projectId}`, `/uploads/failed?projectId=${projectId}`],
    ...[
      `/intakes/${locked.id}/submissions`,
      `/intakes/${gated.id}/share-logs`,
      `/usage/projects?month=${new Date().toISOString().slice(0, 7)}`,
    ],
  ];
  const replies = Object.fromEntries(
    await Promise.all(paths.map(async (path) => [path, await ok(owner.get(path))])),
  );
  await stowage.json(['backup', join(FILL_DIR, 'backup')]);
  await stowage.kill();

  const filled = {
    ...made,
    env,
    origin: stowage.url,
    ids: { workspaceId, projectId, apiKey: client.apiKey },
    webhookSecrets: [secret, rotated.secret],
    deleted,
    erased,
    unscanned,
    replies,
  };
  writeFileSync(join(FILL_DIR, 'filled.json'), JSON.stringify(filled));
});
