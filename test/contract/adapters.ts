// The suites in this folder run on the adapters of whichever stack is under test.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { pino } from 'pino';
import { inject, onTestFinished } from 'vitest';
import { DiskBlobStore } from '../../src/platform/blobs/disk/index.ts';
import { DataKeys, turnEncryptionOn } from '../../src/platform/blobs/encrypted/data-keys.ts';
import { EncryptedBlobStore } from '../../src/platform/blobs/encrypted/index.ts';
import { openS3BlobStore } from '../../src/platform/blobs/s3/index.ts';
import { systemClock } from '../../src/platform/clock.ts';
import { migrate } from '../../src/platform/database/migrate.ts';
import { openPostgres } from '../../src/platform/database/postgres/index.ts';
import { openSqlite } from '../../src/platform/database/sqlite/index.ts';
import { openPgBossQueue } from '../../src/platform/queue/pg-boss/index.ts';
import { openSqliteQueue } from '../../src/platform/queue/sqlite.ts';
import { Spool } from '../../src/platform/spool/spool.ts';
import { createBucket } from '../support/services/minio.ts';
import { createDatabase } from '../support/services/postgres.ts';
import { scratchDirectory } from '../support/stack.ts';

export const log = pino({ level: 'silent' });
export const services = inject('services');

export const newFolder = scratchDirectory;

/** A new database, and the way to open queues on it. */
export async function newDatabase() {
  const url = services && (await createDatabase(services.postgresAdminUrl));
  const database = url ? await openPostgres({ url, log }) : openSqlite(join(newFolder(), 'test.db'));
  await migrate(database, { now: Date.now() });
  const openQueue = async (clock = systemClock, logger = log) =>
    url
      ? openPgBossQueue({ url, clock, log: logger })
      : openSqliteQueue({ db: database, clock, log: logger });
  return { database, openQueue };
}

export const newSpool = () => new Spool(newFolder(), 0);

export async function newBlobStore(spool = newSpool(), isEncrypted = false) {
  if (isEncrypted) {
    const [{ database }, masters] = [await newDatabase(), { current: randomBytes(32), previous: undefined }];
    onTestFinished(() => database.close());
    await turnEncryptionOn(database, masters, false);
    return new EncryptedBlobStore(await newBlobStore(spool), await DataKeys.open(database, masters), spool);
  }
  if (services) return openS3BlobStore({ ...services.s3, bucket: await createBucket(services.s3) }, spool);
  return new DiskBlobStore(newFolder(), spool);
}
