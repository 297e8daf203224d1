import { accessSync, chmodSync, constants, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage, OperatorError } from '../platform/failures.ts';

export function sqlitePath(dataDir: string): string {
  return join(dataDir, 'stowage.db');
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
