import type { TestProject } from 'vitest/node';
import { startClamd } from './clamd.ts';
import { type S3Server, startMinio } from './minio.ts';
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

/** Starts the servers that test files share. A test that stops a server starts its own. */
export default async function setUp(project: TestProject) {
  const starting = [startPostgres(), startMinio(), startClamd()] as const;
  const dispose = async () => {
    await Promise.allSettled(starting.map(async (server) => (await server).dispose()));
  };
  const [postgres, minio, clamd] = await Promise.all(starting).catch(async (error) => {
    await dispose();
    throw error;
  });
  project.provide('services', {
    postgresAdminUrl: postgres.adminUrl,
    s3: { endpoint: minio.endpoint, credentials: minio.credentials },
    clamd: clamd.address,
  });
  return dispose;
}
