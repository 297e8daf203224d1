import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, inject } from 'vitest';
import type {} from './services/global-setup.ts';

export type Env = Record<string, string | undefined>;

/** Whether this run is the one on PostgreSQL, S3 and ClamAV. */
export const isScaled = inject('services') !== undefined;

/** The tests of what is stored and what survives get a real disk. The others may get memory. */
const NEEDS_DISK = /test\/(contract|faults|acceptance\/crashes)\b/;

export function scratchDirectory() {
  const disk = NEEDS_DISK.test(expect.getState().testPath ?? '') ? process.env.TEST_DISK_FOLDER : undefined;
  return mkdtempSync(join(disk ?? tmpdir(), 'stowage-test-'));
}

function s3Of(env: Env) {
  const credentials = {
    accessKeyId: env.AWS_ACCESS_KEY_ID ?? '',
    secretAccessKey: env.AWS_SECRET_ACCESS_KEY ?? '',
  };
  return { endpoint: env.STOWAGE_S3_ENDPOINT ?? '', credentials };
}

/** The settings for a new database and bucket on the shared servers; nothing on the embedded stack. */
export async function stackSettings(services = inject('services')): Promise<Env> {
  if (services === undefined) return {};
  const [{ createDatabase }, { createBucket }] = await Promise.all([
    import('./services/postgres.ts'),
    import('./services/minio.ts'),
  ]);
  return {
    STOWAGE_SECRET: randomBytes(32).toString('hex'),
    STOWAGE_DATABASE_URL: await createDatabase(services.postgresAdminUrl),
    STOWAGE_S3_BUCKET: await createBucket(services.s3),
    STOWAGE_S3_ENDPOINT: services.s3.endpoint,
    AWS_ACCESS_KEY_ID: services.s3.credentials.accessKeyId,
    AWS_SECRET_ACCESS_KEY: services.s3.credentials.secretAccessKey,
    AWS_REGION: 'us-east-1',
    STOWAGE_CLAMD: services.clamd,
  };
}

/** `vitest.config.ts` says in which runs the acceptance tests have encryption on. */
export function encryptionSettings(): Env {
  const isOn = process.env.TEST_ENCRYPTION && expect.getState().testPath?.includes('test/acceptance/');
  return isOn ? { STOWAGE_ENCRYPTION_KEY: Buffer.alloc(32, 'test').toString('base64') } : {};
}

/** The name of a blob in the store that these settings name. */
export function storedName(env: Env, key: string) {
  return env.STOWAGE_ENCRYPTION_KEY ? `${key}.enc` : key;
}

export function filesUnder(directory: string) {
  if (!existsSync(directory)) return [];
  const entries = readdirSync(directory, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

/** The keys of all blobs in the store that these settings name. */
export async function storedBlobs(env: Env): Promise<string[]> {
  return (await storedNames(env)).map((name) => name.replace(/\.enc$/, ''));
}

export async function storedNames(env: Env): Promise<string[]> {
  if (env.STOWAGE_S3_BUCKET) {
    const { listObjects } = await import('./services/minio.ts');
    return (await listObjects(s3Of(env), env.STOWAGE_S3_BUCKET)).map(({ key }) => key);
  }
  const root = join(env.STOWAGE_DATA_DIR ?? '', 'blobs');
  return filesUnder(root).map((path) => path.slice(root.length + 1));
}

/** A blob as it lies in the store. */
export async function readStored(env: Env, name: string) {
  if (!env.STOWAGE_S3_BUCKET) return readFileSync(join(env.STOWAGE_DATA_DIR ?? '', 'blobs', name));
  const [{ withS3 }, sdk] = await Promise.all([import('./services/minio.ts'), import('@aws-sdk/client-s3')]);
  return withS3(s3Of(env), async (s3) => {
    const { Body } = await s3.send(new sdk.GetObjectCommand({ Bucket: env.STOWAGE_S3_BUCKET, Key: name }));
    return Buffer.from(await Body.transformToByteArray());
  });
}

/** Runs one statement on the database that these settings name, for what no route shows. */
export async function querySql(env: Env, statement: string) {
  if (env.STOWAGE_DATABASE_URL) {
    const { queryPostgres } = await import('./services/postgres.ts');
    return queryPostgres(env.STOWAGE_DATABASE_URL, statement);
  }
  const db = new DatabaseSync(join(env.STOWAGE_DATA_DIR ?? '', 'stowage.db'), { timeout: 20_000 });
  try {
    return db.prepare(statement).all();
  } finally {
    db.close();
  }
}

/** Settings that put a server on SQLite and local disk, whichever stack this run is on. */
export const ON_EMBEDDED_STACK: Env = {
  STOWAGE_SECRET: undefined,
  STOWAGE_DATABASE_URL: undefined,
  STOWAGE_S3_BUCKET: undefined,
  STOWAGE_S3_ENDPOINT: undefined,
  STOWAGE_CLAMD: undefined,
};

/** Overwrites, adds or, with no content, removes a blob behind the server's back. */
export async function tamperWithBlob(env: Env, key: string, content?: string | Buffer) {
  if (env.STOWAGE_S3_BUCKET) {
    const [{ withS3 }, sdk] = await Promise.all([
      import('./services/minio.ts'),
      import('@aws-sdk/client-s3'),
    ]);
    const object = { Bucket: env.STOWAGE_S3_BUCKET, Key: storedName(env, key) };
    await withS3(s3Of(env), (s3) =>
      content === undefined
        ? s3.send(new sdk.DeleteObjectCommand(object))
        : s3.send(new sdk.PutObjectCommand({ ...object, Body: content })),
    );
    return;
  }
  const path = join(env.STOWAGE_DATA_DIR ?? '', 'blobs', storedName(env, key));
  if (content === undefined) rmSync(path);
  else writeFileSync(path, content);
}
