import type { TestProject } from 'vitest/node';
import { startClamd } from './clamd.ts';
import { type S3Server, startMinio } from './minio.ts';
import { startGarage, startSeaweedFs } from './other-stores.ts';
import { startPgBouncer } from './pgbouncer.ts';
import { startPostgres } from './postgres.ts';

export interface Services {
  postgresAdminUrl: string;
  s3: S3Server;
  clamd: string;
}

declare module 'vitest' {
  interface ProvidedContext {
    services: Services | undefined;
  }
}

// `npm run test:platforms` sets STOWAGE_TEST_STORE and STOWAGE_TEST_POOLER, to run the same tests on other services.
const STORES = { minio: startMinio, garage: startGarage, seaweedfs: startSeaweedFs };
const startStore = STORES[(process.env.STOWAGE_TEST_STORE ?? 'minio') as keyof typeof STORES];

async function startDatabase() {
  // No test cuts this server's power, and its syncs slow every one of them. Nor does it need to
  // vacuum the hundreds of databases that finished tests leave.
  const postgres = await startPostgres(() => ['fsync=off', 'full_page_writes=off', 'autovacuum=off']);
  if (process.env.STOWAGE_TEST_POOLER !== '1') return postgres;
  const pooler = await startPgBouncer(postgres.adminUrl);
  return { adminUrl: pooler.url, dispose: () => pooler.dispose().then(postgres.dispose) };
}

/** Starts the servers that test files share. A test that stops a server starts its own. */
export default async function setUp(project: TestProject) {
  const starting = [startDatabase(), startStore(), startClamd()] as const;
  const dispose = async () => {
    await Promise.allSettled(starting.map(async (server) => (await server).dispose()));
  };
  const [postgres, store, clamd] = await Promise.all(starting).catch(async (error) => {
    await dispose();
    throw error;
  });
  project.provide('services', {
    postgresAdminUrl: postgres.adminUrl,
    s3: { endpoint: store.endpoint, credentials: store.credentials },
    clamd: clamd.address,
  });
  return dispose;
}
