import { beforeAll, describe, expect, it } from 'vitest';
import { eicar } from '../fixtures/index.ts';
import { send } from '../support/client.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { activeIntake } from '../support/intakes.ts';
import { useStowage } from '../support/stowage.ts';
import { aTimestamp, aUuid, HOUR, SECOND, times } from '../support/values.ts';
import { addEndpoint, type Endpoint } from '../support/webhook-endpoint.ts';
import { type ReceivedEvent, startReceiver } from '../support/webhook-receiver.ts';

const stowage = useStowage();
let owner: Dashboard;
beforeAll(async () => {
  owner = await newOwner(stowage);
});

const typesAt = async (endpoint: Endpoint) => (await endpoint.deliveries()).map(({ type }) => type).reverse();

describe('a delivery', () => {
  it('is a signed POST of the file object, with a URL that works for an hour', async () => {
    const endpoint = await addEndpoint(owner);
    const before = Date.now();
    const { file } = await owner.client.upload('docs/résumé 😀.txt', 'hello', { metadata: { order: '7' } });
    const request = await endpoint.receiver.request(1);
    const { event, headers, signature, raw } = request;
    expect(event).toEqual({
      id: aUuid,
      type: 'file.uploaded',
      createdAt: aTimestamp,
      data: { ...file, metadata: { order: '7' }, url: expect.any(String), urlExpiresAt: aTimestamp },
    });
    expect(request).toMatchObject({ method: 'POST', path: '/hook' });
    expect(headers).toMatchObject({ 'content-type': 'application/json', 'service-event-id': event.id });
    expect(signature).toMatch(/^t=\d{10},v1=[0-9a-f]{64}$/);
    expect(endpoint.secret).toMatch(/^whsec_/);
    expect(endpoint.verify(request)).toEqual(event);
    expect(() => endpoint.verify({ ...request, raw: `${raw} ` })).toThrow(/No signatures/);
    expect(() => endpoint.verify(request, 'whsec_other')).toThrow(/No signatures/);
    expect(Date.parse(event.data.urlExpiresAt)).toBeGreaterThan(before + HOUR - SECOND);
    expect(Date.parse(event.data.urlExpiresAt)).toBeLessThanOrEqual(Date.now() + HOUR);
    expect((await send(event.data.url)).bytes.toString()).toBe('hello');
  });

  it('gives the public URL of a public file, uploaded directly', async () => {
    const { receiver } = await addEndpoint(owner);
    const { file } = await owner.client.uploadDirect('a.txt', 'hello', { isPublic: 'true' });
    expect((await receiver.event('file.uploaded')).data).toEqual({
      ...file,
      isPublic: true,
      urlExpiresAt: null,
    });
  });

  it('tells of a rename and of a deletion, once each', async () => {
    const endpoint = await addEndpoint(owner);
    const { fileId, projectId } = (await owner.client.upload('docs/a.txt')).file;
    await owner.patch(`/files/${fileId}`, { name: 'b.txt' });
    const path = `projects/${projectId}/files/${fileId}/docs/b.txt`;
    const { data } = await endpoint.receiver.event('file.updated');
    expect(data).toMatchObject({ fileId, name: 'b.txt', path, sizeBytes: 5 });
    expect((await send(data.url)).status).toBe(200);
    await times(2, () => owner.client.delete(`/files/${fileId}`));
    expect((await endpoint.receiver.event('file.deleted')).data).toEqual({
      fileId,
      projectId,
      path,
      name: 'b.txt',
    });
    expect(await typesAt(endpoint)).toEqual(['file.uploaded', 'file.updated', 'file.deleted']);
  });

  it('comes exactly once for each of many uploads when nothing fails', async () => {
    const endpoint = await addEndpoint(owner);
    const uploads = await times(40, () => owner.client.uploadDirect());
    await expect.poll(async () => (await endpoint.deliveries('?status=delivered')).length).toBe(40);
    expect(endpoint.receiver.requests.map(({ event }) => event.data.fileId).sort()).toEqual(
      uploads.map(({ file }) => file.fileId).sort(),
    );
  });

  it('keeps the path and query of the URL', async () => {
    const receiver = await startReceiver();
    const endpoint = await addEndpoint(owner, {
      url: `http://localhost:${receiver.port}/a b/é?token=x%2Fy#part`,
    });
    await endpoint.sendTest();
    expect(receiver.requests[0].path).toBe('/a%20b/%C3%A9?token=x%2Fy');
  });
});

describe('filters', () => {
  it('send upload.failed only to endpoints that name it, and never announce a refused file', async () => {
    const [usual, named] = [
      await addEndpoint(owner),
      await addEndpoint(owner, { events: ['upload.failed'] }),
    ];
    const { session } = await owner.client.upload('in/bad.txt', eicar());
    expect((await named.receiver.event('upload.failed')).data).toEqual({
      uploadId: session.id,
      fileId: session.fileId,
      projectId: owner.projectId,
      originalName: 'in/bad.txt',
      failureReason: session.failureReason,
    });
    expect(await typesAt(usual)).toEqual([]);
  });

  it('match on event, on how the file came in, on project and on workspace', async () => {
    const { project } = (await owner.post('/projects', { name: 'Other' })).body;
    const endpoints = {
      all: await addEndpoint(owner),
      deletions: await addEndpoint(owner, { events: ['file.deleted'] }),
      api: await addEndpoint(owner, { sources: ['api'] }),
      notApi: await addEndpoint(owner, { sources: ['dashboard', 'intake'] }),
      thisProject: await addEndpoint(owner, { projectIds: [owner.projectId] }),
      otherProject: await addEndpoint(owner, { projectIds: [project.id] }),
    };
    const { file } = await owner.client.upload();
    await owner.delete(`/files/${file.fileId}`);
    await stowage.first.upload();

    const both = ['file.uploaded', 'file.deleted'];
    const seen = await Promise.all(
      Object.entries(endpoints).map(async ([name, one]) => [name, await typesAt(one)]),
    );
    expect(Object.fromEntries(seen)).toEqual({
      all: both,
      deletions: ['file.deleted'],
      api: both,
      notApi: [],
      thisProject: both,
      otherProject: [],
    });
    const [first, second] = await Promise.all(
      [endpoints.all, endpoints.api].map(({ receiver }) => receiver.event('file.uploaded')),
    );
    expect(first.id).toBe(second.id);
  });
});

it("intake.completed goes once to each matching endpoint and to the intake's own, after its files' events", async () => {
  const matching = await addEndpoint(owner, { sources: ['intake'] });
  const apiOnly = await addEndpoint(owner, { sources: ['api'] });
  const linked = await addEndpoint(owner, { sources: ['api'], events: ['file.deleted'] });
  const intake = await activeIntake(owner, { webhookId: linked.id });
  const visitor = await intake.visitor();
  const { fileId } = await visitor.upload();
  await times(2, () => visitor.finalize());
  expect(await Promise.all([matching, apiOnly, linked].map(typesAt))).toEqual([
    ['file.uploaded', 'intake.completed'],
    [],
    ['intake.completed'],
  ]);

  const { data } = linked.verify(await linked.receiver.request(1)) as ReceivedEvent;
  expect(data).toMatchObject({
    intakeId: intake.data.id,
    submissionId: visitor.submissionId,
    files: [{ fileId, fieldKey: 'documents' }],
  });
  expect((await send(data.files[0].url)).bytes.toString()).toBe('hello');

  await intake.change({ webhookId: matching.id });
  const another = await intake.visitor();
  await another.upload();
  await another.finalize();
  expect((await typesAt(matching)).slice(2)).toEqual(['file.uploaded', 'intake.completed']);
});

it('logs no error along the way', () => {
  expect(stowage.logs().filter(({ level }) => level === 'error')).toEqual([]);
});
