import { Readable } from 'node:stream';
import {
  AbortMultipartUploadCommand,
  type CompletedPart,
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  PutObjectCommand,
  UploadPartCommand,
} from '@aws-sdk/client-s3';
import { MINUTE } from '../../clock.ts';
import { type Attempt, type Bucket, refusalOf } from './bucket.ts';
import type { Part } from './parts.ts';

const PARTS_IN_FLIGHT = 2;
/** The store joins the parts before it answers. */
const COMPLETE_LIMIT_MS = 5 * MINUTE;

/** One request for a single part, a multipart upload for more. On failure, nothing stays in the bucket. */
export async function upload(bucket: Bucket, key: string, parts: AsyncIterable<Part>): Promise<void> {
  const { client } = bucket;
  const object = { Bucket: bucket.name, Key: key };
  const sending: Promise<CompletedPart>[] = [];
  let UploadId: string | undefined;

  const begin = async (): Promise<string | undefined> => {
    const command = new CreateMultipartUploadCommand(object);
    return (await bucket.request((attempt) => client.send(command, attempt))).UploadId;
  };

  try {
    for await (const part of parts) {
      if (part.isLast && sending.length === 0) {
        await sendPart(bucket, part, (body, attempt) =>
          client.send(new PutObjectCommand({ ...object, ...body }), attempt),
        );
        return;
      }
      UploadId ??= await begin().catch(async (error: unknown) => {
        await part.discard();
        throw error;
      });
      const slot = { ...object, UploadId, PartNumber: sending.length + 1 };
      const sent = sendPart(bucket, part, async (body, attempt) => {
        const { ETag } = await client.send(new UploadPartCommand({ ...slot, ...body }), attempt);
        return { ETag, PartNumber: slot.PartNumber };
      });
      // Its failure is met below, in turn.
      sent.catch(() => {});
      sending.push(sent);
      await sending.at(-PARTS_IN_FLIGHT);
    }
    const MultipartUpload = { Parts: await Promise.all(sending) };
    const complete = new CompleteMultipartUploadCommand({ ...object, UploadId, MultipartUpload });
    await bucket.request((attempt) => client.send(complete, attempt), COMPLETE_LIMIT_MS);
  } catch (error) {
    // A part that arrives after the abort can survive it. If the store is down, the sweep aborts it later.
    await Promise.allSettled(sending);
    if (UploadId) await abortUpload(bucket, key, UploadId).catch(() => {});
    throw error;
  }
}

export async function abortUpload(bucket: Bucket, key: string, uploadId: string): Promise<void> {
  const command = new AbortMultipartUploadCommand({ Bucket: bucket.name, Key: key, UploadId: uploadId });
  try {
    await bucket.request((attempt) => bucket.client.send(command, attempt));
  } catch (error) {
    if (refusalOf(error) !== 'NoSuchUpload') throw error;
  }
}

async function sendPart<Result>(
  bucket: Bucket,
  part: Part,
  send: (body: { Body: Readable; ContentLength: number }, attempt: Attempt) => Promise<Result>,
): Promise<Result> {
  try {
    return await bucket.request(async (attempt) => {
      const body = Readable.from(reportProgress(part, attempt), { objectMode: false }).on(
        'error',
        attempt.fail,
      );
      try {
        return await send({ Body: body, ContentLength: part.size }, attempt);
      } finally {
        body.destroy();
      }
    });
  } finally {
    await part.discard();
  }
}

async function* reportProgress(part: Part, attempt: Attempt): AsyncIterable<Buffer> {
  for await (const chunk of part.read()) {
    attempt.progress();
    yield chunk;
  }
}
