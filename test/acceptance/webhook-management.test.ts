import { beforeAll, describe, expect, it } from 'vitest';
import { auditTrail } from '../support/audit-trail.ts';
import { expectError } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';
import { aTimestamp, DAY, MINUTE, times, UNKNOWN_ID } from '../support/values.ts';
import { addEndpoint } from '../support/webhook-endpoint.ts';
import { startReceiver } from '../support/webhook-receiver.ts';

const stowage = useStowage({ movableClock: true });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

describe('the routes', () => {
  it('create an endpoint with defaults, show its secret once and store it encrypted', async () => {
    const endpoint = await addEndpoint(owner);
    const webhook = {
      id: endpoint.id,
      url: endpoint.receiver.url,
      description: '',
      events: ['file.uploaded', 'file.updated', 'file.deleted', 'intake.completed'],
      sources: ['api', 'dashboard', 'intake'],
      projectIds: null,
      enabled: true,
      disabledReason: null,
      failingSince: null,
      previousSecretExpiresAt: null,
      createdAt: aTimestamp,
      updatedAt: aTimestamp,
    };
    expect((await owner.get(endpoint.path)).body).toEqual({ webhook });
    expect((await owner.get('/webhooks')).body).toEqual({ items: [webhook], nextCursor: null });
    expect(JSON.stringify(await stowage.sql('select * from webhooks')) + stowage.stderr).not.toContain(
      endpoint.secret.slice(6),
    );
  });

  it('name the field that is wrong', async () => {
    const { path, receiver } = await addEndpoint(owner);
    const { url } = receiver;
    const urls = [
      '',
      'hook',
      'ftp://127.0.0.1/',
      'http://',
      'http://127.0.0.1:0/',
      url.replace('//', '//me:secret@'),
      `${url}\r\nA: b`,
      `${url}/${'é'.repeat(400)}`,
      7,
    ];
    const cases = [
      ...urls.map((url) => ({ url })),
      ...[[], ['file.moved'], 'file.uploaded'].map((events) => ({ events })),
      ...[[], ['mail']].map((sources) => ({ sources })),
      ...[[], ['7']].map((projectIds) => ({ projectIds })),
      { description: 'x'.repeat(201) },
    ];
    for (const fields of cases) {
      for (const reply of [
        await owner.post('/webhooks', { url, ...fields }),
        await owner.patch(path, fields),
      ]) {
        expectError(reply, 400, 'VALIDATION_ERROR');
        expect(reply.body.details[0].field.split('.')[0]).toBe(Object.keys(fields)[0]);
      }
    }
    expectError(
      await owner.post(`${path}/resend-failed`, { since: 'yesterday' }),
      400,
      'VALIDATION_ERROR',
      /since/,
    );
    for (const projectIds of [[UNKNOWN_ID], [stowage.first.projectId]]) {
      expectError(await owner.post('/webhooks', { url, projectIds }), 404, 'NOT_FOUND', /project/);
      expectError(await owner.patch(path, { projectIds }), 404, 'NOT_FOUND', /project/);
    }
    expectError(await owner.get(`${path}/deliveries?cursor=x`), 400, 'VALIDATION_ERROR', /cursor/);
  });

  it('change only what is named, and audit each change without the path of the URL', async () => {
    const endpoint = await addEndpoint(owner, { sources: ['api'], projectIds: [owner.projectId] });
    const before = await endpoint.read();
    const { webhook } = (await owner.patch(endpoint.path, { description: 'Orders', projectIds: null })).body;
    expect(webhook).toEqual({ ...before, description: 'Orders', projectIds: null, updatedAt: aTimestamp });
    await owner.patch(endpoint.path, { enabled: false });
    expectError(await owner.post(`${endpoint.path}/test`), 409, 'INVALID_STATE', /disabled/);
    await owner.patch(endpoint.path, { enabled: true });
    const { delivery } = await endpoint.sendTest();
    expect(endpoint.verify(endpoint.receiver.requests[0])).toMatchObject({
      type: 'webhook.test',
      data: { webhookId: endpoint.id },
    });
    await owner.post(`${endpoint.path}/deliveries/${delivery.id}/resend`);
    expect((await endpoint.receiver.request(2)).event.id).toBe(delivery.eventId);
    await owner.call('POST', `${endpoint.path}/rotate-secret`);
    await owner.delete(endpoint.path);
    expectError(await owner.get(endpoint.path), 404, 'NOT_FOUND');

    const trail = (await auditTrail(owner, 'webhook.')).filter(({ target }) => target === endpoint.id);
    const verbs = [
      'created',
      'updated',
      'disabled',
      'enabled',
      'tested',
      'resent',
      'secret_rotated',
      'deleted',
    ];
    expect(trail.map(({ action }) => action)).toEqual(verbs.map((verb) => `webhook.${verb}`));
    expect(JSON.stringify(trail)).not.toContain('/hook');
  });

  it('page through the log, newest first', async () => {
    const endpoint = await addEndpoint(owner);
    await times(5, () => owner.post(`${endpoint.path}/test`));
    const first = (await owner.get(`${endpoint.path}/deliveries?limit=3`)).body;
    const second = (await owner.get(`${endpoint.path}/deliveries?limit=3&cursor=${first.nextCursor}`)).body;
    const ids = (items) => items.map(({ id }) => id);
    expect(ids([...first.items, ...second.items])).toEqual(ids(await endpoint.deliveries()));
    expect([second.items.length, second.nextCursor]).toEqual([2, null]);
  });

  it('show the log to no member below admin, and only under its own endpoint', async () => {
    const [endpoint, other, member] = [
      await addEndpoint(owner),
      await addEndpoint(owner),
      await owner.addMember('member'),
    ];
    const tail = `/deliveries/${(await endpoint.sendTest()).delivery.id}`;
    for (const path of ['/webhooks', endpoint.path, `${endpoint.path}/deliveries`, endpoint.path + tail])
      expectError(await member.get(path), 403, 'FORBIDDEN');
    expectError(await owner.get(other.path + tail), 404, 'NOT_FOUND');
    expectError(await owner.post(`${other.path}${tail}/resend`), 404, 'NOT_FOUND');
    expectError(await owner.client.call('POST', '/webhooks', { url: other.receiver.url }), 404, 'NOT_FOUND');
  });

  it('allow a workspace 50 endpoints, however they race', async () => {
    const { url } = await startReceiver();
    const made = (await times(55, () => owner.post('/webhooks', { url }))).filter(
      ({ status }) => status === 201,
    );
    expectError(await owner.post('/webhooks', { url }), 400, 'VALIDATION_ERROR', /50 webhooks/);
    await Promise.all(made.map(({ body }) => owner.delete(`/webhooks/${body.webhook.id}`)));
    expect(made).toHaveLength(50);
  });
});

it('a rotated secret ends at once, or overlaps for 24 hours if asked', async () => {
  const endpoint = await addEndpoint(owner);
  const rotate = async (body: object) =>
    (await owner.post(`${endpoint.path}/rotate-secret`, body)).body.secret;
  const expectSignedBy = async (...secrets: string[]) => {
    await endpoint.sendTest();
    const request = endpoint.receiver.requests.at(-1);
    expect(request.signature.match(/,v1=/g)).toHaveLength(secrets.length);
    for (const secret of secrets) expect(endpoint.verify(request, secret).type).toBe('webhook.test');
  };
  const second = await rotate({});
  expect(second).not.toBe(endpoint.secret);
  await expectSignedBy(second);
  const third = await rotate({ overlap: true });
  await stowage.advanceClock(DAY - 10 * MINUTE);
  await expectSignedBy(third, second);
  await stowage.advanceClock(10 * MINUTE);
  await expectSignedBy(third);
  await rotate({ overlap: true });
  await expectSignedBy(await rotate({ overlap: false }));
});

it('the command creates, lists, changes, rotates and deletes', async () => {
  const [client, receiver] = [stowage.first, await startReceiver()];
  const command = (...args: string[]) => stowage.json(['webhooks', ...args]);
  const made = await stowage.run([
    'webhooks',
    'create',
    '--url',
    receiver.url,
    '--project',
    client.projectId,
    '--event',
    'file.uploaded,upload.failed',
  ]);
  expect(made.stdout).toMatch(/shown only this once: whsec_\w+/);
  const [{ id, ...listed }] = (await command('list', '--workspace', client.workspaceId)).items;
  expect(listed).toMatchObject({
    url: receiver.url,
    events: ['file.uploaded', 'upload.failed'],
    projectIds: [client.projectId],
  });
  await client.upload();
  await receiver.event('file.uploaded');

  expect(
    (await command('update', id, '--disable', '--all-projects', '--source', 'intake')).webhook,
  ).toMatchObject({
    enabled: false,
    projectIds: null,
    sources: ['intake'],
    events: listed.events,
  });
  expect(await command('rotate', id, '--overlap')).toMatchObject({
    secret: expect.stringMatching(/^whsec_/),
    webhook: { previousSecretExpiresAt: aTimestamp },
  });
  await command('delete', id);
  await expect(command('update', id, '--enable')).rejects.toThrow(/No such webhook/);
  await expect(command('create')).rejects.toThrow(/url: Required/);
});

it('outside local mode, loopback is refused when registered and when dialled, until its range is allowed', async () => {
  const endpoint = await addEndpoint(owner);
  const { port, requests } = endpoint.receiver;
  const restart = (env) => stowage.stop().then(() => stowage.start(env));
  await restart({ STOWAGE_TRUST_PROXY: '127.0.0.9' });
  for (const host of [
    '127.0.0.1',
    'localhost',
    '[::1]',
    '[::ffff:127.0.0.1]',
    '2130706433',
    '0x7f.1',
    '127.1',
  ])
    expectError(
      await owner.post('/webhooks', { url: `http://${host}:${port}/` }),
      400,
      'VALIDATION_ERROR',
      /loopback.*STOWAGE_WEBHOOK_ALLOW_CIDRS/,
    );
  expect((await endpoint.sendTest()).attempts[0].error).toMatch(/STOWAGE_WEBHOOK_ALLOW_CIDRS/);
  expect(requests).toEqual([]);

  await restart({ STOWAGE_WEBHOOK_ALLOW_CIDRS: '127.0.0.0/30' });
  expect((await endpoint.sendTest()).delivery.status).toBe('delivered');
});
