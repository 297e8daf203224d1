import { ListMultipartUploadsCommand, ListPartsCommand } from '@aws-sdk/client-s3';
import { isBlobKey } from '../blob-store.ts';
import { type Bucket, refusalOf } from './bucket.ts';
import { abortUpload } from './upload.ts';

/** Aborts the multipart uploads that began before `olderThan`. Their parts take room, and no listing shows them. */
export async function sweepUnfinished(bucket: Bucket, olderThan: number): Promise<void> {
  let marker: { KeyMarker?: string; UploadIdMarker?: string } | undefined = {};
  while (marker) {
    const command: ListMultipartUploadsCommand = new ListMultipartUploadsCommand({
      Bucket: bucket.name,
      ...marker,
    });
    const page = await bucket.request((attempt) => bucket.client.send(command, attempt));
    for (const { Key, UploadId, Initiated } of page.Uploads ?? []) {
      if (!Key || !UploadId || !isBlobKey(Key)) continue;
      const begun = Initiated ?? (await firstPartTime(bucket, Key, UploadId));
      if (begun && begun.getTime() < olderThan) await abortUpload(bucket, Key, UploadId);
    }
    const { IsTruncated, NextKeyMarker, NextUploadIdMarker } = page;
    const more = IsTruncated && (NextKeyMarker || NextUploadIdMarker);
    marker = more ? { KeyMarker: NextKeyMarker, UploadIdMarker: NextUploadIdMarker } : undefined;
  }
}

/** For stores that do not say when an upload began, such as SeaweedFS. */
async function firstPartTime(bucket: Bucket, key: string, uploadId: string): Promise<Date | undefined> {
  const command = new ListPartsCommand({ Bucket: bucket.name, Key: key, UploadId: uploadId, MaxParts: 1 });
  try {
    return (await bucket.request((attempt) => bucket.client.send(command, attempt))).Parts?.[0]?.LastModified;
  } catch (error) {
    if (refusalOf(error) !== 'NoSuchUpload') throw error;
    return undefined;
  }
}
