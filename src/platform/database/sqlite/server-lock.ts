import { join } from 'node:path';
import { errorMessage, OperatorError } from '../../failures.ts';
import { Connection, createPrivately } from './connection.ts';

/**
 * Makes this the only server on a data directory. The lock is the operating system's, taken through SQLite, so
 * it ends with the process however that ends. Returns the function that releases it.
 */
export function lockDataDirectory(dataDir: string): () => void {
  const path = join(dataDir, 'server.lock');
  createPrivately(path);
  const connection = new Connection(path, 500);
  try {
    connection.run('pragma journal_mode = memory');
    connection.run('begin exclusive');
  } catch (error) {
    connection.close();
    if (!errorMessage(error).includes('database is locked')) throw error;
    throw new OperatorError(
      `Another Stowage server is already using the data directory ${dataDir}. Stop it, or set another STOWAGE_DATA_DIR.`,
    );
  }
  return () => connection.close();
}
