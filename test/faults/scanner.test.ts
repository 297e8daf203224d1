import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { send } from '../support/client.ts';
import { newOwner } from '../support/dashboard.ts';
import { scratchDirectory } from '../support/stack.ts';
import { startStowage } from '../support/stowage.ts';
import { DAY, HOUR, numberedText, sha256, times } from '../support/values.ts';

const PRELOAD = fileURLToPath(new URL('crash-scanner.cjs', import.meta.url));

function ownDirectory() {
  const directory = scratchDirectory();
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

/** A clamd that finds every small file clean. */
async function startClamd(path: string) {
  const server = createServer((socket) => {
    let request = '';
    socket.on('error', () => {});
    socket.setEncoding('latin1').on('data', (text) => {
      request += text;
      if (request === 'zPING\0') socket.end('PONG\0');
      else if (request.endsWith('\0\0\0\0')) socket.end('stream: OK\0');
    });
  });
  onTestFinished(() => void server.close());
  await once(server.listen(path), 'listening');
}

test('a file that crashes the scanner fails alone, and its bytes are kept unserved for seven days', async () => {
  const poison = ownDirectory();
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`, TEST_POISON_DIR: poison };
  const stowage = await startStowage({ env, movableClock: true });
  const owner = await newOwner(stowage);
  const api = owner.client;
  for (const content of ['retried', 'left']) writeFileSync(join(poison, sha256(content)), '');

  const [[retried, left], others] = await Promise.all([
    Promise.all(
      ['retried', 'left'].map(async (content) => (await api.uploadDirect('a.txt', content)).session),
    ),
    times(12, (n) => api.uploadDirect('b.txt', numberedText(300_000, `${n}:`))),
  ]);
  expect(others.map(({ session }) => session.status)).toEqual(Array(12).fill('COMPLETED'));
  for (const { failureReason, fileId } of [retried, left]) {
    expect(failureReason).toMatch(/^scan_failed: /);
    expect((await api.get(`/files/${fileId}/access`)).status).toBe(404);
  }
  expect(await stowage.blobs()).toHaveLength(14);

  rmSync(join(poison, sha256('retried')));
  expect((await owner.post(`/uploads/failed/${retried.id}/retry`)).status).toBe(202);
  expect(String((await send((await api.settled(retried.id)).file.url)).bytes)).toBe('retried');

  // The hourly clean-up forgets this key too, which shows when it has run.
  await api.createSession({}, { 'idempotency-key': 'marker' });
  await stowage.advanceClock(7 * DAY - 2 * HOUR);
  await expect.poll(() => stowage.sql('select key from idempotency_keys')).toEqual([]);
  expect(await stowage.sql('select key from blob_removals')).toEqual([]);
  expect(await stowage.blobs()).toHaveLength(14);
  await stowage.advanceClock(3 * HOUR);
  await expect.poll(() => stowage.blobs()).toHaveLength(13);
});

test('a scanner that is unreachable for days, and over a restart, fails no file', async () => {
  const socket = join(ownDirectory(), 'clamd');
  const stowage = await startStowage({ env: { STOWAGE_CLAMD: `unix:${socket}` }, movableClock: true });
  const api = stowage.first;
  const { uploadId, fileId } = (await api.direct([['a.txt', 'hello']])).body;

  // More tries than a file that is itself at fault would get.
  const failures = async () =>
    (await stowage.sql(`select failures from jobs where name like 'process-%'`))[0].failures;
  for (let tries = 1; tries <= 4; tries++) {
    await expect.poll(failures).toBeGreaterThanOrEqual(tries);
    await stowage.advanceClock(2 * DAY);
    await stowage.kill();
    await stowage.start();
  }
  expect(await api.status(uploadId)).toBe('PROCESSING');
  expect((await api.get(`/files/${fileId}/access`)).status).toBe(404);

  await startClamd(socket);
  await stowage.advanceClock(HOUR);
  expect((await api.settled(uploadId)).session.status).toBe('COMPLETED');
  expect((await api.get(`/files/${fileId}`)).body.file.scannedBy).toEqual(['builtin', 'clamav']);
});
