import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';
import { send } from './client.ts';
import { quarters } from './pictures.ts';
import { startSite } from './site.ts';
import type { Env } from './stack.ts';
import { type Stowage, startStowage } from './stowage.ts';
import { contentOf, expectAllStored, UploadLoad } from './upload-load.ts';
import { MINUTE, SECOND } from './values.ts';
import { startReceiver } from './webhook-receiver.ts';

/** A dead process's claim on an Idempotency-Key lasts 15 seconds. Moving the clock saves waiting them out. */
const CLAIM_LAPSE_MS = 16 * SECOND;

/** Each kill comes this long after this many more acknowledgements. With none, it hits the recovery itself. */
const killMoment = fc.record({ uploads: fc.nat(10), delayMs: fc.nat(120) });

/** Waits until every webhook is delivered, after moving the clock past the leases that killed processes held. */
export async function expectNothingOwed(stowage: Stowage) {
  await stowage.advanceClock(MINUTE);
  const owed = () => stowage.sql('select id from webhook_deliveries where next_attempt_at is not null');
  await expect.poll(owed, { interval: 250 }).toEqual([]);
}

/**
 * Kills a server again and again under uploads of every kind, then checks that each acknowledged upload is stored,
 * counted once and announced once. Resolves to the run's figures.
 */
export async function runKills({ kills, seed, env }: { kills: number; seed: number; env?: Env }) {
  const startedAt = Date.now();
  const stowage = await startStowage({
    movableClock: true,
    env: { STOWAGE_UPLOAD_TTL_SECONDS: '3600', ...env },
  });
  const api = stowage.first;
  const receiver = await startReceiver();
  await receiver.register(stowage, api);

  const site = await startSite((request, response) =>
    response.end(contentOf(Number.parseInt(String(request.url).slice(1), 10))),
  );
  // Made in a workspace of its own, before any kill.
  const [content, transform] = [await quarters().png().toBuffer(), JSON.stringify({ width: 100 })];
  const model = await (await stowage.workspace()).uploadDirect('model.png', content, { transform });
  const picture = { content, transform, result: (await send(model.file.url)).bytes };

  const load = new UploadLoad(api, 6, { siteUrl: site.url, picture });
  try {
    for (const { uploads, delayMs } of fc.sample(killMoment, { numRuns: kills, seed, unbiased: true })) {
      await load.progress(uploads);
      await sleep(delayMs);
      await stowage.kill();
      await stowage.start();
      await stowage.advanceClock(CLAIM_LAPSE_MS);
    }
    await load.progress(6);
  } finally {
    await load.stop();
  }
  const { acknowledged, interruptions } = load;
  expect(interruptions, 'the kills hit requests').toBeGreaterThanOrEqual(kills);

  const files = await expectAllStored(api, acknowledged);
  const count = acknowledged.length;
  const bytes = acknowledged.reduce((sum, { size }) => sum + size, 0);
  const sentBytes = acknowledged.reduce((sum, { size, sentSize = size }) => sum + sentSize, 0);
  const figures = async (query: string) =>
    Object.values((await stowage.sql(`${query} where workspace_id = '${api.workspaceId}'`))[0]).map(Number);
  expect({
    sessions: await figures('select count(*) as n, sum(size_bytes) as b from upload_sessions'),
    files: await figures('select count(*) as n, sum(size_bytes) as b from files'),
    storage: await figures('select sum(files) as n, sum(bytes) as b from storage_totals'),
    usage: await figures('select sum(attempts) as a, sum(uploads) as n, sum(bytes) as b from usage_days'),
  }).toEqual({
    sessions: [count, sentBytes],
    files: [count, bytes],
    storage: [count, bytes],
    usage: [count, count, bytes],
  });

  await expectNothingOwed(stowage);
  const announced = receiver.events('file.uploaded').map(({ data }) => data.fileId);
  expect(announced.sort()).toEqual(files.map((file) => file.fileId).sort());

  expect(stowage.logs().filter(({ level }) => level === 'error')).toEqual([]);
  return {
    kills,
    uploads: count,
    bytes,
    interruptedCalls: interruptions,
    repeatedDeliveries: receiver.requests.length - count,
    unreferencedBlobs: (await stowage.blobs()).length - count - 1,
    seconds: Math.round((Date.now() - startedAt) / SECOND),
  };
}
