/** Bytes served, for each project and day. */
import type { FastifyReply } from 'fastify';
import { DAY } from '../../platform/clock.ts';
import { BATCH_SIZE } from '../../platform/database/batches.ts';
import { Gathering } from '../../platform/gathering.ts';
import { sendZip, type ZipEntry } from '../../platform/http/send-zip.ts';
import type { Services } from '../../platform/services.ts';
import { type Counted, Tally } from '../../platform/tally.ts';
import { addServed, type Owner } from './accounting.ts';

/** One for each project, so this is reached only while the database takes no writes for days. */
const MAX_ROWS = 100_000;

/** `times` counts bytes. */
type Served = Owner & Counted;

const traffic = new Gathering(
  'the bytes served',
  () => new Tally<Served>(MAX_ROWS),
  async ({ db, log }, tally) => {
    const dropped = tally.takeDropped();
    if (dropped > 0) log.warn({ dropped }, 'Some bytes served were left out of usage');
    await tally.drain(BATCH_SIZE, (batch) => {
      // In one order everywhere, so that two processes cannot deadlock on each other's rows.
      batch.sort(([one], [other]) => (one < other ? -1 : 1));
      return db.transaction(async (tx) => {
        for (const [, row] of batch) await addServed(tx, row, row.times, row.first_at);
      });
    });
  },
);

/** For bytes that have left this process, or that a proxy sends for it. It neither waits nor fails. */
export function countServed(services: Services, { workspace_id, project_id }: Owner, bytes: number): void {
  const now = services.clock.now();
  const row = { workspace_id, project_id, times: bytes, first_at: now, last_at: now };
  traffic.held(services).add(`${Math.floor(now / DAY)} ${project_id}`, row);
}

/** Its bytes count for `owner`, or for the project of the entry that is being sent, where that names one. */
export function sendCountedZip(
  services: Services,
  reply: FastifyReply,
  owner: Owner,
  filename: string,
  entries: AsyncIterable<ZipEntry>,
): Promise<void> {
  const current = { workspace_id: owner.workspace_id, project_id: owner.project_id };
  async function* followed(): AsyncGenerator<ZipEntry> {
    for await (const entry of entries) {
      if ('projectId' in entry && entry.projectId) current.project_id = entry.projectId;
      yield entry;
    }
  }
  return sendZip(services, reply, filename, followed(), (bytes) => countServed(services, current, bytes));
}

export function saveTraffic(services: Services): Promise<void> {
  return traffic.save(services);
}
