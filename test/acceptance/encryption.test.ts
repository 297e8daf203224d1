import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { completeAndDownload, patch } from '../faults/senders.ts';
import { png } from '../fixtures/index.ts';
import { send } from '../support/client.ts';
import { decrypt, unwrapKey } from '../support/cobblestone.ts';
import { environmentWith } from '../support/command.ts';
import { doctorSays } from '../support/doctor.ts';
import { pictureAt } from '../support/pictures.ts';
import { type Env, filesUnder, readStored, storedNames, tamperWithBlob } from '../support/stack.ts';
import { Stowage, startStowage } from '../support/stowage.ts';
import { numberedText, sha256, times } from '../support/values.ts';

const MARKER = 'the-marker;';
const [KEY, NEW_KEY] = [0, 1].map(() => randomBytes(32).toString('base64'));
const marked = (size: number) => Buffer.alloc(size, MARKER);

/** The blobs, and the files in these folders, that hold the marker. */
async function placesOfMarker({ env }: Stowage, ...folders: string[]) {
  const blobs = await Promise.all(
    (await storedNames(env)).map(async (name) => [name, await readStored(env, name)] as const),
  );
  const files = folders.flatMap(filesUnder).map((path) => [path, readFileSync(path)] as const);
  return [...blobs, ...files].filter(([, bytes]) => bytes.includes(MARKER)).map(([name]) => name);
}

async function expectServed(files: { url: string; content: Buffer }[]) {
  for (const { url, content } of files) expect((await send(url)).bytes.equals(content)).toBe(true);
}

async function refusal(stowage: Stowage, args: string[], env: Env) {
  const { code, stderr } = await stowage.run(args, { env });
  expect(code).toBe(1);
  return stderr;
}

test('no plain byte is stored, also after a kill in mid-scan, and a changed blob is never served', async () => {
  const stowage = await startStowage({ env: { STOWAGE_ENCRYPTION_KEY: KEY } });
  const api = stowage.first;
  const content = numberedText(3 * 16_384, MARKER);
  const [file, twin] = (await times(2, () => api.upload('a.txt', content))).map((reply) => reply.file);
  const picture = (await api.upload('a.png', Buffer.concat([png(99, 99), marked(99)]), { isPublic: true }))
    .file;
  expect((await pictureAt(`${picture.url}?width=16`)).width).toBe(16);
  const half = await api.session({ size: 2000, sha256: sha256(marked(2000)) });
  await patch(half.resumableUrl, 0, marked(2000).subarray(0, 1000));
  const [{ resumable_hash: hashState }] = await stowage.sql(
    'select resumable_hash from upload_sessions where resumable_offset > 0',
  );
  expect(Buffer.from(String(hashState), 'base64').includes(MARKER)).toBe(false);

  const keyOf = async ({ fileId }) =>
    String((await stowage.sql(`select blob_key from files where id = '${fileId}'`))[0].blob_key);
  const [key, twinKey] = [await keyOf(file), await keyOf(twin)];
  const stored = await readStored(stowage.env, `${key}.enc`);
  const [{ wrapped }] = await stowage.sql('select wrapped from data_keys');
  const dataKey = await unwrapKey(Buffer.from(KEY, 'base64'), Buffer.from(String(wrapped), 'base64'));
  expect((await decrypt(dataKey, Buffer.from(key), stored)).equals(Buffer.from(content))).toBe(true);

  const chunk = (n: number) => stored.subarray(56 + n * 16_400, 56 + (n + 1) * 16_400);
  const flipped = (at: number) => Buffer.from(stored).fill(stored[at] ^ 1, at, at + 1);
  const forgeries = {
    'a bit of the header': flipped(3),
    'a bit of a chunk': flipped(20_000),
    'a chunk cut off': stored.subarray(0, 56 + 2 * 16_400),
    'two chunks swapped': Buffer.concat([stored.subarray(0, 56), chunk(0), chunk(2), chunk(1), chunk(3)]),
    "another file's blob": await readStored(stowage.env, `${twinKey}.enc`),
    'a plain blob': undefined,
  };
  await tamperWithBlob(
    { ...stowage.env, STOWAGE_ENCRYPTION_KEY: undefined },
    key,
    'x'.repeat(content.length),
  );
  for (const [fault, bytes] of Object.entries(forgeries)) {
    await tamperWithBlob(stowage.env, key, bytes);
    for (const headers of [{}, { range: 'bytes=17000-40000' }]) {
      const outcome = await send(file.url, { headers }).then(
        ({ status }) => status,
        () => 'cut',
      );
      expect([503, 'cut'], fault).toContain(outcome);
    }
  }
  await tamperWithBlob(stowage.env, key, stored);

  // A clamd that takes the whole file and never answers holds the upload in its scan.
  let scanned = '';
  const sockets: Socket[] = [];
  const clamd = createServer((socket) => {
    sockets.push(socket.on('error', () => {}));
    socket.on('data', (bytes) => {
      scanned += bytes;
      if (bytes.includes('PING')) socket.end('PONG\0');
    });
  }).listen(0, '127.0.0.1');
  await once(clamd, 'listening');
  onTestFinished(() => void (clamd.close() && sockets.map((socket) => socket.destroy())));
  const { STOWAGE_CLAMD } = stowage.env;
  await stowage.kill();
  await stowage.start({ STOWAGE_CLAMD: `tcp://127.0.0.1:${(clamd.address() as { port: number }).port}` });
  await api.direct([['b.txt', marked(100_000)]]);
  await expect.poll(() => scanned.includes(MARKER)).toBe(true);
  await stowage.kill();
  await stowage.arrange(['backup', join(stowage.scratch, 'backup')]);
  expect(await placesOfMarker(stowage, stowage.scratch)).toEqual([]);
  for (const path of filesUnder(stowage.scratch)) expect(readFileSync(path).includes(KEY), path).toBe(false);

  await stowage.start({ STOWAGE_CLAMD });
  await patch(half.resumableUrl, 1000, marked(2000).subarray(1000));
  expect(await completeAndDownload(api, half.uploadId)).toEqual(marked(2000));
});

test('encrypt converts what was there while serving, survives a kill, and finishes a change of key', async () => {
  const stowage = await startStowage({ env: { STOWAGE_ENCRYPTION_KEY: undefined } });
  const backup = join(stowage.scratch, 'backup');
  const store = async (size: number) => ({
    content: marked(size),
    url: (await stowage.first.uploadDirect('a.txt', marked(size), { isPublic: 'true' })).file.url as string,
  });
  const files = await times(12, (at) => store(20 + at * 8191));
  await stowage.arrange(['backup', backup]);
  expect(await refusal(stowage, ['encrypt'], { STOWAGE_ENCRYPTION_KEY: KEY })).toContain('Stop every server');

  await stowage.kill();
  await stowage.start({ STOWAGE_ENCRYPTION_KEY: KEY });
  files.push(await store(50));
  expect(await placesOfMarker(stowage)).toHaveLength(12);
  expect(await doctorSays(stowage, 'encrypt')).toMatch(/^warning: .*from before/);
  const killed = spawn(process.execPath, ['dist/stowage.cjs', 'encrypt'], {
    env: environmentWith(stowage.env),
    stdio: 'ignore',
  });
  const hasEnded = once(killed, 'exit');
  const encrypted = async () =>
    (await storedNames(stowage.env)).filter((name) => name.endsWith('.enc')).length;
  await expect.poll(encrypted, { interval: 5 }).toBeGreaterThan(1);
  killed.kill('SIGKILL');
  await hasEnded;
  await Promise.all([expectServed(files), stowage.arrange(['encrypt'])]);
  await stowage.arrange(['backup', backup]);
  expect(await placesOfMarker(stowage, stowage.scratch)).toEqual([]);

  await stowage.kill();
  expect(await refusal(stowage, ['serve'], { STOWAGE_ENCRYPTION_KEY: undefined })).toContain(
    'Set STOWAGE_ENCRYPTION_KEY',
  );
  expect(await refusal(stowage, ['serve'], { STOWAGE_ENCRYPTION_KEY: NEW_KEY })).toContain('is not the key');
  const contents = async () =>
    Promise.all(
      (await storedNames(stowage.env)).sort().map((name) => readStored(stowage.env, name).then(sha256)),
    );
  const before = await contents();
  await stowage.start({ STOWAGE_ENCRYPTION_KEY: NEW_KEY, STOWAGE_PREVIOUS_ENCRYPTION_KEY: KEY });
  expect(await stowage.arrange(['encrypt'])).toEqual({ encrypted: 0, bytes: 0, keysWrapped: 1 });
  expect(await contents()).toEqual(before);
  await stowage.kill();
  await stowage.start({ STOWAGE_PREVIOUS_ENCRYPTION_KEY: undefined });
  files.push(await store(60));
  await expectServed(files);

  // The backup is from before the change, so it needs the old key.
  const env = { STOWAGE_SECRET: stowage.env.STOWAGE_SECRET, STOWAGE_ENCRYPTION_KEY: NEW_KEY };
  const restored = await new Stowage({ env }).prepare();
  onTestFinished(() => restored.dispose());
  expect(await refusal(restored, ['restore', backup], {})).toContain('STOWAGE_PREVIOUS_ENCRYPTION_KEY');
  restored.env.STOWAGE_PREVIOUS_ENCRYPTION_KEY = KEY;
  await restored.arrange(['restore', backup]);
  expect(await restored.arrange(['verify'])).toMatchObject({ ok: true, blobs: 13 });
  expect(await placesOfMarker(restored, restored.scratch)).toEqual([]);
});
