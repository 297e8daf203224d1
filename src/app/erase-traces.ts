/**
 * Takes what was deleted out of the bytes of the data directory, within a day. SQLite's `secure_delete` is not
 * enough: it misses the log, and the copies of a row that are left behind when rows move between pages.
 */
import { rm, stat } from 'node:fs/promises';
import { HOUR, SECOND } from '../platform/clock.ts';
import { noteVacuum, readFact } from '../platform/database/instance-facts.ts';
import type { SqliteDatabase } from '../platform/database/sqlite/index.ts';
import type { Tables } from '../platform/database/tables/index.ts';
import type { Services } from '../platform/services.ts';
import { freeBytesIn } from '../platform/spool/mounts.ts';
import { sqlitePath, upgradeCopyPath } from './data-directory.ts';

/** With the seven hours for which the webhook log may keep a name, this stays within the day. */
const VACUUM_EVERY_MS = 16 * HOUR;
const UPGRADE_COPY_KEPT_MS = 23 * HOUR;

function migrationHistory({ db }: Services): Promise<Tables['migrations'][]> {
  return db.query.selectFrom('migrations').selectAll().orderBy('name').execute();
}

/** A database that never had one counts from the day that it was made. */
async function lastVacuum(services: Services): Promise<number> {
  return Number(
    (await readFact(services.db, 'vacuumed_at')) ?? (await migrationHistory(services))[0]?.applied_at,
  );
}

async function vacuum({ settings, clock, log }: Services, db: SqliteDatabase): Promise<void> {
  // Once for the working copy, and once for the log.
  const needed = 2 * (await stat(sqlitePath(settings.dataDir))).size;
  if (freeBytesIn(settings.dataDir) < needed) {
    throw new Error(
      `Deleted data stays in the database's file until the disk has ${Math.ceil(needed / 2 ** 20)} MiB free to rewrite it.`,
    );
  }
  const startedAt = performance.now();
  await db.vacuum();
  await noteVacuum(db, clock.now());
  log.info(
    { ms: Math.round(performance.now() - startedAt) },
    'Rewrote the database without what was deleted',
  );
}

/** Only the copies made by this database's own upgrades: after a loss of the database, an older one may be all there is. */
async function removeUpgradeCopies(services: Services): Promise<void> {
  const history = await migrationHistory(services);
  for (const [index, { name, applied_at }] of history.entries()) {
    const upgradedAt = history[index + 1]?.applied_at ?? applied_at;
    if (upgradedAt !== applied_at && services.clock.now() - upgradedAt >= UPGRADE_COPY_KEPT_MS)
      await rm(upgradeCopyPath(services.settings.dataDir, name), { force: true });
  }
}

export function scheduleTraceErasure(services: Services): void {
  const { queue, clock } = services;
  if (!('vacuum' in services.db)) return;
  const db = services.db as SqliteDatabase;
  let vacuumedAt: number | undefined;
  let wasDue = false;

  async function vacuumIfDue(): Promise<void> {
    vacuumedAt ??= await lastVacuum(services);
    const isDue = Math.abs(clock.now() - vacuumedAt) >= VACUUM_EVERY_MS;
    // It waits one round, so that after a long stop the clean-ups that are also due go first.
    const hasWaited = wasDue;
    wasDue = isDue && !hasWaited;
    if (!isDue || !hasWaited) return;
    // If it fails, it is due again in an hour.
    vacuumedAt = clock.now() - VACUUM_EVERY_MS + HOUR;
    await vacuum(services, db);
    vacuumedAt = undefined;
  }

  queue.schedule({ name: 'vacuum-database', everyMs: 3 * SECOND, run: vacuumIfDue });
  queue.schedule({ name: 'remove-upgrade-copies', everyMs: HOUR, run: () => removeUpgradeCopies(services) });
}
