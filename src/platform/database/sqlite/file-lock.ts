import { errorMessage, OperatorError } from '../../failures.ts';
import { Connection, createPrivately } from './connection.ts';

/**
 * Takes a lock unless another process holds it. The lock is the operating system's, taken through SQLite, so it ends
 * with the process however that ends. Returns the function that releases it.
 */
export function tryLockFile(path: string, waitMs = 0): (() => void) | undefined {
  createPrivately(path);
  const connection = new Connection(path, waitMs);
  try {
    connection.run('pragma journal_mode = memory');
    connection.run('begin exclusive');
  } catch (error) {
    connection.close();
    if (errorMessage(error).includes('database is locked')) return undefined;
    throw error;
  }
  return () => {
    // Closing alone would keep the lock until the statements are collected.
    connection.run('rollback');
    connection.close();
  };
}

export function lockFile(path: string, refusal: string): () => void {
  const release = tryLockFile(path, 500);
  if (release === undefined) throw new OperatorError(refusal);
  return release;
}
