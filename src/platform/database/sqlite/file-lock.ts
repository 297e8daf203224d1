import { errorMessage, OperatorError } from '../../failures.ts';
import { Connection, createPrivately } from './connection.ts';

/**
 * Takes a lock that no other process holds, or throws `refusal`. The lock is the operating system's, taken
 * through SQLite, so it ends with the process however that ends. Returns the function that releases it.
 */
export function lockFile(path: string, refusal: string): () => void {
  createPrivately(path);
  const connection = new Connection(path, 500);
  try {
    connection.run('pragma journal_mode = memory');
    connection.run('begin exclusive');
  } catch (error) {
    connection.close();
    throw errorMessage(error).includes('database is locked') ? new OperatorError(refusal) : error;
  }
  return () => {
    // Closing alone would keep the lock until the statements are collected.
    connection.run('rollback');
    connection.close();
  };
}
