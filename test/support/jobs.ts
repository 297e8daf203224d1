import { PgBoss } from 'pg-boss';

/** Runs `use` with a pg-boss that only reads and edits the jobs in a database. */
export async function withBoss<Result>(url: string, use: (boss: PgBoss) => Promise<Result>) {
  const boss = new PgBoss({
    connectionString: url,
    max: 1,
    migrate: false,
    supervise: false,
    schedule: false,
    registerInstance: false,
  });
  await boss.start();
  return use(boss).finally(() => boss.stop({ graceful: false }));
}

export function storedJobs(url: string, name = 'process-small-upload') {
  return withBoss(url, (boss) => boss.findJobs(name));
}
