import {
  DeleteObjectCommand,
  GetBucketLifecycleConfigurationCommand,
  type LifecycleRule,
} from '@aws-sdk/client-s3';
import type { Spool } from '../../spool/spool.ts';
import { newBlobKey } from '../blob-store.ts';
import type { Bucket } from './bucket.ts';
import { S3Writer } from './upload.ts';

/** A warning if the bucket keeps old versions for ever. Deleting an empty blob shows it, and needs no further permission. */
export async function warnOfKeptVersions(bucket: Bucket, spool: Spool): Promise<string | undefined> {
  const key = newBlobKey(Date.now());
  const writer = new S3Writer(bucket, key, spool);
  await writer.commit().finally(() => writer.close());
  const command = new DeleteObjectCommand({ Bucket: bucket.name, Key: key });
  const deleted = await bucket.request((attempt) => bucket.client.send(command, attempt));
  // With versioning suspended, the marker's id is "null" and it replaces the bytes.
  if (!deleted.DeleteMarker || deleted.VersionId === 'null') return undefined;
  if ((await lifecycleRules(bucket)).some(expiresAllOldVersions)) return undefined;
  return (
    'The bucket has versioning on, so it keeps the bytes of deleted files, of malware and of the parts of resumable uploads. ' +
    'Add a lifecycle rule that expires noncurrent versions. If it has one, allow s3:GetLifecycleConfiguration so that doctor can see it.'
  );
}

/** None if there are none, or if we may not see them. */
async function lifecycleRules(bucket: Bucket): Promise<LifecycleRule[]> {
  const command = new GetBucketLifecycleConfigurationCommand({ Bucket: bucket.name });
  const answer = await bucket
    .request((attempt) => bucket.client.send(command, attempt))
    .catch(() => undefined);
  return answer?.Rules ?? [];
}

function expiresAllOldVersions({
  Status,
  Prefix,
  Filter,
  NoncurrentVersionExpiration: expiry,
}: LifecycleRule): boolean {
  const isNarrowed = [Prefix, ...Object.values(Filter ?? {})].some(Boolean);
  return Status === 'Enabled' && !isNarrowed && expiry !== undefined && !expiry.NewerNoncurrentVersions;
}
