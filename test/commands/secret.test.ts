// With a generated secret. test/cluster/secret.test.ts has STOWAGE_SECRET, and several processes.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectSignIn } from '../compatibility/stored-sign-in.ts';
import { callApi, send } from '../support/client.ts';
import { Dashboard, newOwner, PASSWORD, setupLinkOf, signIn, tokenOf } from '../support/dashboard.ts';
import { addApp } from '../support/factors.ts';
import { activeIntake } from '../support/intakes.ts';
import { ENDED, signThings, WORKING } from '../support/signed-things.ts';
import { heldFile, startSite } from '../support/site.ts';
import { useSmtp } from '../support/smtp.ts';
import { startStowage } from '../support/stowage.ts';
import { expectAllStored, UploadLoad } from '../support/upload-load.ts';
import { addEndpoint } from '../support/webhook-endpoint.ts';

const smtp = useSmtp();
const secretFiles = (directory: string) =>
  readdirSync(directory)
    .filter((name) => /^secret(\.previous|\.next)?$/.test(name))
    .sort();

test('rotate keeps all that was signed, retire ends it, and uploads go on through both', async () => {
  const stowage = await startStowage({
    env: { ...smtp.env, STOWAGE_FETCH_ALLOW_CIDRS: '127.0.0.1/32' },
  });
  const owner = await newOwner(stowage);
  const api = owner.client;
  const endpoint = await addEndpoint(owner);
  const secrets = [
    endpoint.secret,
    (await owner.post(`${endpoint.path}/rotate-secret`, { overlap: true })).body.secret,
  ];
  const tryOld = await signThings(owner);
  const gate = (
    await activeIntake(owner, { accessMode: 'email_verify', allowedEmails: ['in@example.com'] })
  ).stranger();
  const code = await gate.askForCode(smtp, 'in@example.com');
  const held = heldFile();
  const site = await startSite(held.page);
  const fetchHeld = () => api.fromUrl(`${site.url}/held.txt`, {}, { 'idempotency-key': 'held' });
  const { uploadId, fileId } = (await fetchHeld()).body;
  const leaving = new Dashboard(stowage, api, owner.email, await signIn(stowage.url, owner.email));
  const careful = await owner.addMember('viewer');
  const { key, recoveryCodes } = await addApp(careful);
  const leaked = readFileSync(join(stowage.dataDir, 'secret'), 'utf8');
  const busy = await stowage.workspace();
  const load = new UploadLoad(busy, 1);
  await load.progress(1);

  expect((await stowage.run(['secret', 'retire'])).stderr).toContain('run `stowage secret rotate` first');
  const rotated = await stowage.arrange(['secret', 'rotate']);
  expect(rotated).toMatchObject({ previous: expect.any(String), resealed: 4, unreadable: [] });
  expect(await tryOld()).toEqual(WORKING);
  expect((await gate.post('/verify-email-otp', { email: 'in@example.com', code })).status).toBe(201);
  expect((await fetchHeld()).body.uploadId).toBe(uploadId);
  await leaving.api('POST', '/auth/sign-out');
  expect((await leaving.api('GET', '/me')).status).toBe(401);
  expect(await stowage.run(['secret', 'rotate'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('retire'),
  });
  const tryNew = await signThings(owner);
  await load.progress(2);

  expect(await stowage.arrange(['secret', 'retire'])).toMatchObject({
    current: rotated.current,
    previous: null,
    retired: [rotated.previous],
  });
  await load.stop();
  expect(load.interruptions).toBe(0);
  await expectAllStored(
    busy,
    load.acknowledged.filter((_, index, all) => index < 3 || index >= all.length - 3),
  );
  expect(await tryOld()).toEqual(ENDED);
  expect(await tryNew()).toEqual(WORKING);
  expect(secretFiles(stowage.dataDir)).toEqual(['secret']);
  expect(stowage.logs().filter(({ level, status }) => level === 'error' || status >= 500)).toEqual([]);

  // The fetch starts again after the stop, from the URL that was sealed before the rotation.
  await stowage.kill();
  held.finish();
  expect(await stowage.run(['serve'], { env: { STOWAGE_SECRET: leaked } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('last rotated to'),
  });
  await stowage.start();
  await expectSignIn(stowage, { email: careful.email, key, recoveryCode: recoveryCodes[0] });
  expect((await api.settled(uploadId)).session.status).toBe('COMPLETED');
  await endpoint.receiver.event('file.uploaded', { fileId });
  const delivery = endpoint.receiver.requests.find(
    ({ event }) => event.data.fileId === fileId && event.type === 'file.uploaded',
  );
  for (const secret of secrets) expect(endpoint.verify(delivery, secret)).toEqual(delivery.event);
});

test('a rotation that was cut short is finished, and backups hold the secrets unless told not to', async () => {
  const stowage = await startStowage();
  const { file } = await stowage.first.upload();
  const inData = (name: string) => join(stowage.dataDir, name);
  // As a kill leaves it, after the files and before the database.
  copyFileSync(inData('secret'), inData('secret.previous'));
  writeFileSync(inData('secret'), 'n'.repeat(64));
  const { current, next } = await stowage.arrange(['secret', 'status']);
  expect(await stowage.arrange(['secret', 'rotate'])).toMatchObject({
    current: next,
    previous: current,
    next: null,
  });
  const setup = { token: tokenOf(setupLinkOf(stowage)), email: 'first@example.com', password: PASSWORD };
  expect((await callApi(stowage.url, 'POST', '/auth/setup', setup)).body).not.toHaveProperty('error');

  const backup = join(stowage.scratch, 'backup');
  const into = (name: string) => ({ STOWAGE_DATA_DIR: join(stowage.scratch, name) });
  expect(await stowage.arrange(['backup', backup])).toMatchObject({ includesSecret: true });
  expect(secretFiles(backup)).toEqual(['secret', 'secret.previous']);
  await stowage.stop();
  Object.assign(stowage.env, into('restored'));
  await stowage.arrange(['restore', backup]);
  await stowage.start();
  expect((await send(file.url)).status).toBe(200);

  expect(await stowage.arrange(['backup', backup, '--without-secret'])).toMatchObject({
    includesSecret: false,
  });
  expect(secretFiles(backup)).toEqual([]);
  expect(await stowage.run(['restore', backup], { env: into('bare') })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Set STOWAGE_SECRET'),
  });
  Object.assign(stowage.env, into('given'));
  mkdirSync(join(stowage.scratch, 'given'));
  renameSync(inData('secret'), join(stowage.scratch, 'given/secret'));
  expect(await stowage.arrange(['restore', backup])).toMatchObject({ ok: true });
});
