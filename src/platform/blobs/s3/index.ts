import { DeleteObjectCommand, HeadObjectCommand, ListObjectsV2Command } from '@aws-sdk/client-s3';
import type { S3Settings } from '../../../config/settings.ts';
import { SECOND } from '../../clock.ts';
import type { BlobInfo, BlobStore } from '../blob-store.ts';
import { Bucket, refusalOf } from './bucket.ts';
import { download } from './download.ts';
import { type MemoryBudget, partsOfFile, partsOfStream } from './parts.ts';
import { sweepUnfinished } from './sweep.ts';
import { upload } from './upload.ts';

const UPLOAD_MEMORY_BYTES = 64 * 1024 * 1024;
const CHECK_LIMIT_MS = 5 * SECOND;

export function openS3BlobStore(options: S3Settings): BlobStore {
  const bucket = new Bucket(options);
  const budget: MemoryBudget = { freeBytes: UPLOAD_MEMORY_BYTES };
  return {
    put: (key, source) => upload(bucket, key, partsOfStream(source, budget)),
    putFile: (key, file) => upload(bucket, key, partsOfFile(file)),
    get: (key, range) => download(bucket, key, range),
    stat: (key) => stat(bucket, key),
    delete: (key) => remove(bucket, key),
    list: () => list(bucket),
    check: () => check(bucket),
    sweepUnfinished: (olderThan) => sweepUnfinished(bucket, olderThan),
    close: () => bucket.client.destroy(),
  };
}

async function stat(bucket: Bucket, key: string): Promise<BlobInfo | undefined> {
  const command = new HeadObjectCommand({ Bucket: bucket.name, Key: key });
  try {
    const { ContentLength, LastModified } = await bucket.request((attempt) =>
      bucket.client.send(command, attempt),
    );
    return { key, size: ContentLength ?? 0, modifiedAt: LastModified?.getTime() ?? 0 };
  } catch (error) {
    if (refusalOf(error) !== 'NotFound') throw error;
    // A missing bucket gives the same bare 404, and that is an outage, not a lost file.
    await check(bucket);
    return undefined;
  }
}

async function remove(bucket: Bucket, key: string): Promise<void> {
  const command = new DeleteObjectCommand({ Bucket: bucket.name, Key: key });
  try {
    await bucket.request((attempt) => bucket.client.send(command, attempt));
  } catch (error) {
    if (refusalOf(error) !== 'NoSuchKey') throw error;
  }
}

async function* list(bucket: Bucket): AsyncIterable<BlobInfo> {
  let ContinuationToken: string | undefined;
  do {
    const command = new ListObjectsV2Command({ Bucket: bucket.name, ContinuationToken });
    const page = await bucket.request((attempt) => bucket.client.send(command, attempt));
    for (const { Key, Size, LastModified } of page.Contents ?? []) {
      if (Key) yield { key: Key, size: Size ?? 0, modifiedAt: LastModified?.getTime() ?? 0 };
    }
    ContinuationToken = page.NextContinuationToken;
  } while (ContinuationToken);
}

/** A listing that matches nothing: unlike HEAD, its refusal says whether the bucket or the key is wrong. */
async function check(bucket: Bucket): Promise<void> {
  const command = new ListObjectsV2Command({ Bucket: bucket.name, Prefix: 'check/', MaxKeys: 1 });
  await bucket.request((attempt) => bucket.client.send(command, attempt), CHECK_LIMIT_MS);
}
