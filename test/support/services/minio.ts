import { randomBytes } from 'node:crypto';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  CreateBucketCommand,
  ListBucketsCommand,
  ListMultipartUploadsCommand,
  ListPartsCommand,
  paginateListObjectsV2,
  S3Client,
} from '@aws-sdk/client-s3';
import { startDaemon } from './daemon.ts';
import { freePort } from './free-port.ts';
import { requireProgram } from './programs.ts';

export interface S3Server {
  endpoint: string;
  credentials: { accessKeyId: string; secretAccessKey: string };
}

export async function startMinio() {
  const program = requireProgram('minio');
  const folder = await mkdtemp(join(tmpdir(), 'stowage-minio-'));
  const address = `127.0.0.1:${await freePort()}`;
  const credentials = { accessKeyId: 'stowage', secretAccessKey: randomBytes(16).toString('hex') };
  const server = { endpoint: `http://${address}`, credentials };
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    MINIO_ROOT_USER: credentials.accessKeyId,
    MINIO_ROOT_PASSWORD: credentials.secretAccessKey,
    MINIO_UPDATE: 'off',
    MINIO_BROWSER: 'off',
    MINIO_SCANNER_SPEED: 'slowest',
  };
  const daemon = await startDaemon({
    program,
    args: ['server', '--quiet', '--address', address, join(folder, 'data')],
    folder,
    options: { env },
    isReady: async () => Boolean(await withS3(server, (s3) => s3.send(new ListBucketsCommand({})))),
  });
  return { ...daemon, ...server, createBucket: () => createBucket(server) };
}

export async function withS3<Result>(server: S3Server, use: (s3: S3Client) => Promise<Result>) {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const s3 = new S3Client({
    endpoint: server.endpoint,
    credentials: { ...server.credentials },
    region: 'us-east-1',
    forcePathStyle: true,
  });
  try {
    return await use(s3);
  } finally {
    s3.destroy();
  }
}

/** Makes an empty bucket and returns its name. */
export async function createBucket(server: S3Server) {
  const bucket = `test-${randomBytes(8).toString('hex')}`;
  await withS3(server, (s3) => s3.send(new CreateBucketCommand({ Bucket: bucket })));
  return bucket;
}

export function listObjects(server: S3Server, bucket: string) {
  return withS3(server, async (client) => {
    const objects: { key: string; size: number }[] = [];
    for await (const page of paginateListObjectsV2({ client }, { Bucket: bucket })) {
      for (const { Key, Size } of page.Contents ?? []) objects.push({ key: String(Key), size: Number(Size) });
    }
    return objects;
  });
}

/** The keys of multipart uploads that were begun and neither completed nor aborted. */
export function listUnfinishedUploads(server: S3Server, bucket: string) {
  return withS3(server, async (s3) => {
    const { Uploads = [] } = await s3.send(new ListMultipartUploadsCommand({ Bucket: bucket }));
    // MinIO lists those of every bucket, and only knows the parts of this one's.
    const isHere = ({ Key, UploadId }) =>
      s3.send(new ListPartsCommand({ Bucket: bucket, Key, UploadId })).then(
        () => true,
        (error) => (error.name === 'NoSuchUpload' ? false : Promise.reject(error)),
      );
    const here = await Promise.all(Uploads.map(isHere));
    return Uploads.filter((_, at) => here[at]).map((upload) => String(upload.Key));
  });
}
