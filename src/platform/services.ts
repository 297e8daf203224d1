import type { Settings } from '../config/settings.ts';
import type { BlobStore } from './blobs/blob-store.ts';
import type { Clock } from './clock.ts';
import type { Database } from './database/database.ts';
import type { Outbox } from './events/outbox.ts';
import type { KeyRing } from './keys/key-ring.ts';
import type { Logger } from './logger.ts';
import type { Mailer } from './mailer/mailer.ts';
import type { Metrics } from './metrics/metrics.ts';
import type { Queue } from './queue/queue.ts';
import type { Scanner } from './scanner/scanner.ts';
import type { Spool } from './spool/spool.ts';

/** All that operations depend on, wired once in `app`. */
export interface Services {
  settings: Settings;
  clock: Clock;
  log: Logger;
  db: Database;
  queue: Queue;
  blobs: BlobStore;
  spool: Spool;
  /** Empty in a process that does not work on files. */
  scanners: Scanner[];
  signer: KeyRing;
  outbox: Outbox;
  mailer: Mailer;
  metrics: Metrics;
}
