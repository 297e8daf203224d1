import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { type Client, send } from '../support/client.ts';
import { FORM_TYPE, rawForm } from '../support/slow-request.ts';
import { type Stowage, useStowage } from '../support/stowage.ts';
import { MIB, numberedText } from '../support/values.ts';
import { openFiles, sendAndFallSilent, wireForm } from './raw-connection.ts';
import { completeAndDownload, patchHeaders, resume } from './senders.ts';

const CONTENT = numberedText(3 * MIB);

interface Stage {
  /** What is sent before the connection fails. */
  bytes: Buffer;
  /** How to tell that the server has reached the stage, where being connected is not enough. */
  reached?: 'file open' | 'reply';
  /** Finishes the job as a client would, and gives the id of the file that is left. */
  recover?(): Promise<string>;
}

async function fileOf(api: Client, { uploadId, fileId }: { uploadId: string; fileId: string }) {
  expect((await completeAndDownload(api, uploadId)).equals(CONTENT)).toBe(true);
  return fileId;
}

function create(api: Client, end: number): Stage {
  const headers = { authorization: `Bearer ${api.apiKey}`, 'content-type': 'application/json' };
  const body = JSON.stringify({
    projectId: api.projectId,
    filename: 'a.txt',
    contentType: 'text/plain',
    size: 5,
  });
  return {
    bytes: wireForm('POST', `${api.baseUrl}/api/v1/uploads/session`, headers, Buffer.from(body)).subarray(
      0,
      end,
    ),
  };
}

async function put(api: Client) {
  const session = await api.session({ size: CONTENT.length });
  const bytes = wireForm('PUT', session.uploadUrl, { 'content-type': 'text/plain' }, CONTENT);
  return { bytes, recover: () => api.put(session.uploadUrl, CONTENT).then(() => fileOf(api, session)) };
}

async function direct(api: Client) {
  const key = { 'idempotency-key': randomUUID() };
  const headers = { ...key, authorization: `Bearer ${api.apiKey}`, 'content-type': FORM_TYPE };
  const form = rawForm([
    ['name="projectId"', api.projectId],
    ['name="file"; filename="a.txt"\r\nContent-Type: text/plain', CONTENT],
  ]);
  return {
    bytes: wireForm('POST', `${api.baseUrl}/api/v1/uploads/direct`, headers, form),
    recover: async () => fileOf(api, (await api.direct([['a.txt', CONTENT]], {}, key)).body),
  };
}

async function patch(api: Client) {
  const session = await api.session({ size: CONTENT.length });
  const bytes = wireForm('PATCH', session.resumableUrl, patchHeaders(0), CONTENT);
  return { bytes, recover: () => resume(session.resumableUrl, CONTENT).then(() => fileOf(api, session)) };
}

const cutShort = (stage: Stage): Stage => ({
  ...stage,
  bytes: stage.bytes.subarray(0, -MIB),
  reached: 'file open',
});

const STAGES: Record<string, (api: Client) => Promise<Stage>> = {
  'in the headers': async (api) => create(api, 60),
  'in a JSON body': async (api) => create(api, -10),
  'in a PUT': (api) => put(api).then(cutShort),
  'in a direct upload': (api) => direct(api).then(cutShort),
  'in a PATCH': (api) => patch(api).then(cutShort),
  'in a download': async (api) => {
    // More than the sockets' buffers take.
    const { file } = await api.upload('large.txt', numberedText(24 * MIB));
    const recover = async () => {
      expect((await send(file.url)).bytes.length).toBe(24 * MIB);
      return file.fileId;
    };
    return { bytes: wireForm('GET', file.url), reached: 'reply', recover };
  },
};

/** Every blob is one that a row names, and no request has anything open, on disk or reserved. */
function expectTidy(stowage: Stowage) {
  const named = ['upload_sessions', 'upload_parts', 'files'].map((table) => `select blob_key from ${table}`);
  const leftOver = async () => {
    const keys = (await stowage.sql(named.join(' union '))).map((row) => row.blob_key);
    return [
      ...openFiles(stowage),
      ...stowage.temporaryFiles(),
      ...(await stowage.blobs()).filter((key) => !keys.includes(key)),
      ...(await stowage.sql('select id from upload_sessions where leases > 0')),
      ...(await stowage.sql('select key from idempotency_keys where running_until > 0')),
    ];
  };
  return expect.poll(leftOver).toEqual([]);
}

async function expectRecovery(stowage: Stowage, stages: Stage[]) {
  for (const { recover } of stages)
    if (recover) expect((await stowage.first.delete(`/files/${await recover()}`)).status).toBe(200);
  await expect.poll(() => stowage.blobs()).toEqual([]);
  expect(await stowage.sql(`select id from upload_sessions where status <> 'COMPLETED'`)).toEqual([]);
  expect(stowage.logs().filter(({ level }) => level === 'error')).toEqual([]);
}

describe.runIf(process.platform === 'linux')('a connection that is', () => {
  const stowage = useStowage();

  async function reset(stage: Stage) {
    const connection = await sendAndFallSilent(stowage, stage.bytes);
    await expect.poll(connection.isAccepted).toBe(true);
    if (stage.reached === 'reply') await expect.poll(connection.hasReply).toBe(true);
    // A PATCH that falls silent stores what it has as a part.
    if (stage.reached === 'file open')
      await expect.poll(async () => [...openFiles(stowage), ...(await stowage.blobs())]).not.toEqual([]);
    connection.reset();
    await expectTidy(stowage);
    await expectRecovery(stowage, [stage]);
  }

  test.each(Object.keys(STAGES))('reset %s leaves nothing behind', async (name) => {
    await reset(await STAGES[name](stowage.first));
  });

  test.each([put, direct, patch].map((way) => ({ way, name: way.name })))(
    'reset before the reply to a $name is read gives one file on a repeat',
    async ({ way }) => reset({ ...(await way(stowage.first)), reached: 'reply' }),
  );

  test('reset while the server is still storing a whole body leaves nothing behind', async () => {
    await reset({ ...(await put(stowage.first)), reached: 'file open' });
  });

  test('stalled at any stage is closed, and leaves nothing behind', async () => {
    const stages = await Promise.all(Object.values(STAGES).map((prepare) => prepare(stowage.first)));
    await stowage.stop();
    await stowage.start({ STOWAGE_IDLE_TIMEOUT_SECONDS: '3' });
    const stalls = stages.map(async ({ bytes }) => {
      const connection = await sendAndFallSilent(stowage, bytes);
      await expect.poll(connection.isClosed, { interval: 250 }).toBe(true);
      return connection;
    });
    const connections = await Promise.all(stalls);
    await expectTidy(stowage);
    for (const connection of connections) connection.reset();

    await stowage.stop();
    await stowage.start({ STOWAGE_IDLE_TIMEOUT_SECONDS: undefined });
    await expectRecovery(stowage, stages);
  });
});
