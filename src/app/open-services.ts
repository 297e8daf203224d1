import { Outbox } from '../platform/events/outbox.ts';
import { openKeyRing } from '../platform/keys/open-key-ring.ts';
import { createMailer } from '../platform/mailer/index.ts';
import { type Metrics, noMetrics } from '../platform/metrics/metrics.ts';
import type { Services } from '../platform/services.ts';
import {
  type Basics,
  migrateDatabase,
  openBlobStore,
  openDatabase,
  openQueue,
  openScanners,
  openSpool,
  startEncrypting,
  withEncryption,
} from './adapters.ts';
import { Closers } from './closers.ts';
import { prepareDataDirectory } from './data-directory.ts';
import { FEATURES } from './features.ts';

export interface OpenServices {
  services: Services;
  close(): Promise<void>;
}

/** Migrates the database and wires everything, for a server or a single command. It starts no work. */
export function openServices(
  basics: Basics,
  {
    serves = false,
    scans = false,
    metrics = noMetrics,
  }: { serves?: boolean; scans?: boolean; metrics?: Metrics } = {},
): Promise<OpenServices> {
  const { settings, log } = basics;
  return Closers.undoOnFailure(async (closers) => {
    prepareDataDirectory(settings.dataDir);
    const scanners = scans ? await openScanners(settings) : [];
    for (const scanner of scanners) closers.add(() => scanner.close());
    const db = await openDatabase(basics);
    closers.add(() => db.close());
    await migrateDatabase(basics, db);
    const signer = await openKeyRing(db, settings);
    const spool = openSpool(settings);
    const store = await openBlobStore(settings, spool);
    closers.add(() => store.close?.());
    if (serves) await startEncrypting(db, store, settings);
    const blobs = await withEncryption(store, { db, settings, spool });
    const queue = await openQueue(basics, db);
    closers.add(() => queue.close());

    const mailer = createMailer(settings, log);
    const services = {
      ...basics,
      db,
      queue,
      blobs,
      spool,
      scanners,
      signer,
      mailer,
      metrics,
      outbox: new Outbox(),
    };
    for (const feature of FEATURES) feature.setUp?.(services);
    return { services, close: () => closers.close() };
  });
}
