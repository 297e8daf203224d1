import { DeleteObjectCommand, ListObjectsV2Command } from '@aws-sdk/client-s3';
import type { S3Settings } from '../../../config/settings.ts';
import { SECOND } from '../../clock.ts';
import type { Spool } from '../../spool/spool.ts';
import { type BlobInfo, type BlobStore, type LocalCopy, readExactly, type SizedBlob } from '../blob-store.ts';
import { type Attempt, Bucket, refusalOf } from './bucket.ts';
import { download } from './download.ts';
import { sweepUnfinished } from './sweep.ts';
import { S3Writer } from './upload.ts';
import { warnOfKeptVersions } from './versioning.ts';

const CHECK_LIMIT_MS = 5 * SECOND;

export function openS3BlobStore(options: S3Settings, spool: Spool): BlobStore {
  const bucket = new Bucket(options);
  return {
    create: async (key) => new S3Writer(bucket, key, spool),
    get: (key) => download(bucket, key),
    async send({ key }, range, deliver) {
      for await (const piece of await download(bucket, key, range)) if (!(await deliver(piece))) return;
    },
    localCopy: (blob) => localCopy(bucket, spool, blob),
    stat: (key) => stat(bucket, key),
    delete: (key) => remove(bucket, key),
    list: () => list(bucket),
    async check() {
      // Uploads and scans both pass through the spool.
      spool.checkRoom();
      await check(bucket);
    },
    sweepUnfinished: (olderThan) => sweepUnfinished(bucket, olderThan),
    warning: () => warnOfKeptVersions(bucket, spool),
    close: () => bucket.close(),
  };
}

async function localCopy(bucket: Bucket, spool: Spool, blob: SizedBlob): Promise<LocalCopy> {
  const copy = await spool.copy(
    readExactly(blob, () => download(bucket, blob.key)),
    blob.size,
  );
  return { path: copy.path, release: () => copy.discard() };
}

async function stat(bucket: Bucket, key: string): Promise<BlobInfo | undefined> {
  const info = await bucket.head(key);
  // A missing bucket gives the same bare 404, and that is an outage, not a lost file.
  if (info === undefined) await bucket.request((attempt) => listNothing(bucket, attempt));
  return info;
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

/** Unlike a HEAD's, its refusal says whether the bucket or the key is wrong. */
function listNothing({ client, name }: Bucket, attempt: Attempt): Promise<unknown> {
  return client.send(new ListObjectsV2Command({ Bucket: name, Prefix: 'check/', MaxKeys: 1 }), attempt);
}

async function check(bucket: Bucket): Promise<void> {
  try {
    await bucket.request((attempt) => listNothing(bucket, attempt), {
      idleLimitMs: CHECK_LIMIT_MS,
      inAHurry: true,
    });
  } catch (error) {
    // Requests outlast a spell of this, whereas a balancer would drop every process that reported it.
    if (refusalOf(error) !== 'SlowDown') throw error;
  }
}
