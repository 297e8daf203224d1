// The entry of the thread that rewrites the database, so that the server goes on reading meanwhile.
import { dirname } from 'node:path';
import { workerData } from 'node:worker_threads';
import { Connection } from './connection.ts';

const path = workerData as string;
const connection = new Connection(path, 2000);
try {
  connection.run('pragma synchronous = full');
  // The working copy goes beside the database, since the system's temporary directory may be small or in memory.
  connection.run(`pragma temp_store_directory = '${dirname(path).replaceAll("'", "''")}'`);
  connection.run('vacuum');
  const { rows } = connection.execute<{ busy: number }>({
    sql: 'pragma wal_checkpoint(truncate)',
    parameters: [],
  });
  if (rows[0]?.busy !== 0)
    throw new Error('Another program is reading the database, so its log could not be emptied.');
} finally {
  connection.close();
}
