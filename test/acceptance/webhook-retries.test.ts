import { beforeAll, describe, expect, it } from 'vitest';
import { auditTrail } from '../support/audit-trail.ts';
import { expectError, send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useSmtp } from '../support/smtp.ts';
import { useStowage } from '../support/stowage.ts';
import { aTimestamp, DAY, HOUR, MINUTE, SECOND } from '../support/values.ts';
import { addEndpoint } from '../support/webhook-endpoint.ts';
import { startReceiver } from '../support/webhook-receiver.ts';

const smtp = useSmtp();
const stowage = useStowage({ movableClock: true, env: () => smtp.env });
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const advanceTo = (time: string) => stowage.advanceClock(Math.max(Date.parse(time) - stowage.now(), 0));

describe('retries', () => {
  it('follow the schedule with one id, a fresh signature and a fresh URL, and then end', async () => {
    const endpoint = await addEndpoint(owner, {}, 503);
    await owner.client.upload();
    const waits = [5 * SECOND, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, 10 * HOUR];
    const ratios = [];
    for (let count = 1; count <= waits.length; ) {
      const { delivery, attempts } = await endpoint.attempted(count);
      // The first retry does not wait for the test.
      if (delivery.nextAttemptAt === null) continue;
      count = delivery.attemptCount;
      const [{ startedAt, durationMs }] = attempts;
      ratios.push(
        (Date.parse(delivery.nextAttemptAt) - Date.parse(startedAt) - durationMs) / waits[count - 1],
      );
      expect(delivery.status).toBe('pending');
      expect(endpoint.verify(await endpoint.receiver.request(count)).id).toBe(delivery.eventId);
      await advanceTo(delivery.nextAttemptAt);
      count++;
    }
    expect(ratios.filter((ratio) => ratio < 0.8 || ratio > 1.2)).toEqual([]);
    expect(new Set(ratios).size).toBeGreaterThan(1);

    expect((await endpoint.attempted(8)).delivery).toMatchObject({
      status: 'failed',
      attemptCount: 8,
      nextAttemptAt: null,
    });
    const { requests } = endpoint.receiver;
    const [first, last] = [requests[0], requests[7]];
    expect(requests.map(({ headers }) => headers['service-event-id'])).toEqual(Array(8).fill(first.event.id));
    expect(last.event.createdAt).toBe(first.event.createdAt);
    expect(() => endpoint.verify(first)).toThrow(/tolerance/);
    expect((await send(first.event.data.url)).status).toBe(410);
    expect((await send(last.event.data.url)).bytes.toString()).toBe('hello');

    endpoint.receiver.respond = 204;
    const later = new Date(Date.parse(first.event.createdAt) + 1).toISOString();
    expect((await owner.post(`${endpoint.path}/resend-failed`, { since: later })).body).toEqual({ count: 0 });
    expect(
      (await owner.post(`${endpoint.path}/resend-failed`, { since: first.event.createdAt })).body,
    ).toEqual({ count: 1 });
    expect((await endpoint.attempted(9)).delivery.status).toBe('delivered');
    expect((await endpoint.read()).failingSince).toBeNull();
  });

  it('give a working URL for a file that was made private since', async () => {
    const endpoint = await addEndpoint(owner, { events: ['file.uploaded'] }, 500);
    const { file } = await owner.client.upload('a.txt', 'hello', { isPublic: true });
    await endpoint.attempted();
    await owner.patch(`/files/${file.fileId}`, { isPublic: false });
    await stowage.advanceClock(HOUR);
    const latest = () => endpoint.receiver.requests.at(-1).event.data;
    await expect.poll(() => latest().urlExpiresAt).toEqual(aTimestamp);
    const data = latest();
    expect((await send(data.url)).bytes.toString()).toBe('hello');
    expect((await send(file.url)).status).toBe(404);
  });

  it('follow a corrected URL, and can be hurried', async () => {
    const [endpoint, moved] = [await addEndpoint(owner, {}, 404), await startReceiver()];
    await owner.client.upload();
    await endpoint.attempted();
    await stowage.advanceClock(10 * SECOND);
    await endpoint.attempted(2);
    expect((await owner.patch(endpoint.path, { url: moved.url })).body.webhook.failingSince).toBeNull();
    expect((await owner.post(`${endpoint.path}/resend-failed`, { since: '2020-01-01' })).body).toEqual({
      count: 1,
    });
    expect(endpoint.verify(await moved.request(1)).type).toBe('file.uploaded');
  });
});

describe('an attempt', () => {
  it('succeeds only with a 2xx, and follows no redirect', async () => {
    const [endpoint, elsewhere] = [await addEndpoint(owner), await startReceiver()];
    for (const status of [200, 202, 204, 299, 301, 304, 307, 308, 400, 410, 429, 500]) {
      endpoint.receiver.respond = (response) => response.writeHead(status, { location: elsewhere.url }).end();
      const { delivery, attempts } = await endpoint.sendTest();
      expect(delivery).toMatchObject({
        lastResponseStatus: status,
        status: status < 300 ? 'delivered' : 'failed',
      });
      if (status === 307) expect(attempts[0].error).toMatch(/Redirects are not followed/);
    }
    expect(elsewhere.requests).toEqual([]);
    expect(await endpoint.read()).toMatchObject({ failingSince: null });
  });

  it('reads 20 kB of an endless reply, and hangs up', async () => {
    let closed = false;
    const endpoint = await addEndpoint(owner, {}, (response) => {
      const more = () => response.write('x'.repeat(100_000));
      response.on('drain', more).on('close', () => (closed = true));
      more();
    });
    expect((await endpoint.sendTest()).attempts).toMatchObject([
      { succeeded: true, response: { body: 'x'.repeat(20_000), truncated: true } },
    ]);
    await expect.poll(() => closed).toBe(true);
  });

  it('is logged whatever bytes come back, or why none did', async () => {
    const endpoint = await addEndpoint(owner, {}, (response) =>
      response
        .writeHead(500, { 'x-why': 'down', 'set-cookie': 'session=1' })
        .end(Buffer.from([0x61, 0, 0xff])),
    );
    const [{ request, response }] = (await endpoint.sendTest()).attempts;
    const [received] = endpoint.receiver.requests;
    expect(request).toMatchObject({
      url: endpoint.receiver.url,
      body: received.raw,
      headers: { 'Service-Signature': received.signature },
    });
    expect(response).toMatchObject({
      status: 500,
      body: 'a\ufffd\ufffd',
      truncated: false,
      headers: { 'x-why': 'down' },
    });
    expect(response.headers).not.toHaveProperty('set-cookie');

    const failure = async () => (await endpoint.sendTest()).attempts[0].error;
    endpoint.receiver.respond = ({ socket }) => socket.destroy();
    expect(await failure()).toMatch(/closed before a reply/);
    endpoint.receiver.respond = ({ socket }) => socket.end('not HTTP\0\r\n\r\n');
    expect(await failure()).toMatch(/request failed/);
    await owner.patch(endpoint.path, { url: endpoint.receiver.url.replace('http', 'https') });
    expect(await failure()).toMatch(/does not speak TLS/);
    await endpoint.receiver.stop();
    expect(await failure()).toMatch(/connection was refused/);
  });
});

describe('an endpoint that keeps failing', () => {
  it('is disabled after five days, its owner is told, and what it missed can be resent', async () => {
    const endpoint = await addEndpoint(owner, {}, 500);
    await owner.client.upload('first.txt');
    const { failingSince } = await endpoint.attempted().then(() => endpoint.read());
    await stowage.advanceClock(5 * DAY - HOUR);
    await endpoint.attempted(2);
    expect(await endpoint.read()).toMatchObject({ enabled: true, failingSince });

    await smtp.stop();
    await stowage.advanceClock(HOUR);
    await expect.poll(() => endpoint.read()).toMatchObject({ enabled: false, disabledReason: 'failing' });
    await expect.poll(() => stowage.stderr).toContain('Could not tell an owner');
    await smtp.start();
    await stowage.advanceClock(7 * HOUR);
    const mail = await smtp.mailTo(owner.email);
    expect(mail.subject).toBe(`The webhook to 127.0.0.1:${endpoint.receiver.port} was disabled`);
    expect(mail.links).toContain(owner.pageUrl(endpoint.path));
    expect((await auditTrail(owner, 'webhook.disabled')).at(-1)).toMatchObject({
      actor: 'Stowage',
      target: endpoint.id,
    });
    expect((await owner.get('/audit-log?actor=Stowage')).body.items).toMatchObject([
      { action: 'webhook.disabled' },
    ]);

    const sent = endpoint.receiver.requests.length;
    await owner.client.upload('second.txt');
    await expect
      .poll(() => endpoint.deliveries())
      .toMatchObject([{ status: 'skipped' }, { status: 'failed' }]);
    expect(endpoint.receiver.requests).toHaveLength(sent);
    expectError(
      await owner.post(`${endpoint.path}/resend-failed`, { since: failingSince }),
      409,
      'INVALID_STATE',
      /disabled/,
    );

    endpoint.receiver.respond = 200;
    expect((await owner.patch(endpoint.path, { enabled: true })).body.webhook).toMatchObject({
      enabled: true,
      failingSince: null,
    });
    expect(
      (await owner.post(`${endpoint.path}/resend-failed`, { since: '2020-01-01T00:00:00+02:00' })).body,
    ).toEqual({ count: 2 });
    await expect
      .poll(() => endpoint.deliveries())
      .toMatchObject([{ status: 'delivered' }, { status: 'delivered' }]);
    expect(smtp.mailsTo(owner.email)).toHaveLength(1);
  });

  it('stays enabled if anything succeeds in between', async () => {
    const endpoint = await addEndpoint(owner, {}, (response, { event }) =>
      response.writeHead(event.data.name === 'bad.txt' ? 500 : 200).end(),
    );
    await owner.client.upload('bad.txt');
    const { delivery } = await endpoint.attempted();
    const attemptsOfBad = async () => (await endpoint.detail(delivery.id)).attempts.length;
    await stowage.advanceClock(3 * DAY);
    await endpoint.attempted(2);
    await owner.client.upload('good.txt');
    await endpoint.attempted();
    const before = await attemptsOfBad();
    await stowage.advanceClock(3 * DAY);
    await expect.poll(attemptsOfBad).toBeGreaterThan(before);
    expect((await endpoint.read()).enabled).toBe(true);
  });
});
