import { accessSync, chmodSync, constants, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Settings } from '../config/settings.ts';
import { lockFile } from '../platform/database/sqlite/file-lock.ts';
import { errorMessage, OperatorError } from '../platform/failures.ts';

export function sqlitePath(dataDir: string): string {
  return join(dataDir, 'stowage.db');
}

/** The database as it was before the upgrade that followed this migration. */
export function upgradeCopyPath(dataDir: string, migration: string): string {
  return join(dataDir, `stowage-at-${migration}.db`);
}

/** With SQLite, one server at a time. Returns the function that releases the lock. */
export function lockDataDirectory(dataDir: string): () => void {
  return lockFile(
    join(dataDir, 'server.lock'),
    `Another Stowage server is already using the data directory ${dataDir}. Stop it, or set another STOWAGE_DATA_DIR.`,
  );
}

export function hasData({ dataDir, databaseUrl }: Settings): boolean {
  return databaseUrl !== undefined || existsSync(sqlitePath(dataDir));
}

/** Only `serve`, `init` and `restore` may start a database where there is none. */
export function checkHasData(settings: Settings): void {
  if (hasData(settings)) return;
  throw new OperatorError(
    `There is no Stowage data in ${settings.dataDir}. Set STOWAGE_DATA_DIR, or run \`stowage init\`.`,
  );
}

/** Makes the directory, private to the user. One that already holds something keeps its mode: it may be shared. */
export function prepareDataDirectory(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    accessSync(dataDir, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    throw new OperatorError(
      `STOWAGE_DATA_DIR must be a directory that this user can write to (${errorMessage(error)}).`,
    );
  }
  try {
    if (readdirSync(dataDir).length === 0) chmodSync(dataDir, 0o700);
  } catch {
    // A mounted volume may belong to another user. Everything made inside it is private all the same.
  }
}
