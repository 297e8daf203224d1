import { createReadStream } from 'node:fs';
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
import { Batch } from '../../spool/batch.ts';
import { throwDiskFailure } from '../../spool/disk-failures.ts';
import type { Spool } from '../../spool/spool.ts';
import type { TemporaryFile } from '../../spool/temporary-file.ts';
import type { BlobWriter } from '../blob-store.ts';
import { type Attempt, type Bucket, refusalOf } from './bucket.ts';

/** S3 takes 10,000 parts of 5 MiB or more, and some stores want all but the last the same size. */
const PART_BYTES = 8 * 1024 * 1024;
const PARTS_IN_FLIGHT = 2;
const READ_BYTES = 256 * 1024;
/** The store joins the parts before it answers. */
const COMPLETE_LIMIT_MS = 5 * MINUTE;

type Body = { Body: Readable; ContentLength: number };

/**
 * One request for a blob of a single part, and a multipart upload for more. Each part waits in the spool, where it
 * costs no memory while a slow sender fills it, and can be read again for a retry.
 */
export class S3Writer implements BlobWriter {
  readonly #bucket: Bucket;
  readonly #spool: Spool;
  readonly #object: { Bucket: string; Key: string };
  readonly #sent: Promise<CompletedPart>[] = [];
  #filling: TemporaryFile | undefined;
  /** Set while a multipart upload is open. */
  #uploadId: string | undefined;

  constructor(bucket: Bucket, key: string, spool: Spool) {
    this.#bucket = bucket;
    this.#spool = spool;
    this.#object = { Bucket: bucket.name, Key: key };
  }

  async write(chunks: Buffer[]): Promise<void> {
    const batch = new Batch();
    for (const chunk of chunks) batch.add(chunk);
    while (batch.bytes > 0) {
      if (this.#filling?.size === PART_BYTES) await this.#startPart(this.#filling);
      this.#filling ??= await this.#spool.create();
      await this.#filling.append(batch.take(Math.min(batch.bytes, PART_BYTES - this.#filling.size)));
    }
  }

  async commit(): Promise<void> {
    const { client } = this.#bucket;
    this.#filling ??= await this.#spool.create();
    if (this.#uploadId === undefined) {
      await this.#send(this.#filling, (body, attempt) =>
        client.send(new PutObjectCommand({ ...this.#object, ...body }), attempt),
      );
      return;
    }
    await this.#startPart(this.#filling);
    const MultipartUpload = { Parts: await Promise.all(this.#sent) };
    const complete = new CompleteMultipartUploadCommand({
      ...this.#object,
      UploadId: this.#uploadId,
      MultipartUpload,
    });
    await this.#bucket.request((attempt) => client.send(complete, attempt), COMPLETE_LIMIT_MS);
    this.#uploadId = undefined;
  }

  async close(): Promise<void> {
    await this.#filling?.discard();
    // A part that arrives after the abort can survive it. If the store is down, the sweep aborts it later.
    await Promise.allSettled(this.#sent);
    if (this.#uploadId) await abortUpload(this.#bucket, this.#object.Key, this.#uploadId).catch(() => {});
  }

  /** Starts sending a part, and waits until there is room for the next. */
  async #startPart(part: TemporaryFile): Promise<void> {
    const { client } = this.#bucket;
    const begin = new CreateMultipartUploadCommand(this.#object);
    this.#uploadId ??= (await this.#bucket.request((attempt) => client.send(begin, attempt))).UploadId;
    const slot = { ...this.#object, UploadId: this.#uploadId, PartNumber: this.#sent.length + 1 };
    this.#filling = undefined;
    const sent = this.#send(part, async (body, attempt) => {
      const { ETag } = await client.send(new UploadPartCommand({ ...slot, ...body }), attempt);
      return { ETag, PartNumber: slot.PartNumber };
    });
    // Its failure is raised when its turn to be awaited comes.
    sent.catch(() => {});
    this.#sent.push(sent);
    await this.#sent.at(-PARTS_IN_FLIGHT);
  }

  async #send<Result>(
    part: TemporaryFile,
    send: (body: Body, attempt: Attempt) => Promise<Result>,
  ): Promise<Result> {
    const request = this.#bucket.request(async (attempt) => {
      const body = Readable.from(readPart(part, attempt), { objectMode: false }).on('error', attempt.fail);
      return send({ Body: body, ContentLength: part.size }, attempt).finally(() => body.destroy());
    });
    return request.finally(() => part.discard());
  }
}

async function* readPart({ path, size }: TemporaryFile, attempt: Attempt): AsyncIterable<Buffer> {
  if (size === 0) return;
  try {
    for await (const chunk of createReadStream(path, { end: size - 1, highWaterMark: READ_BYTES })) {
      attempt.progress();
      yield chunk;
    }
  } catch (error) {
    throwDiskFailure(error);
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
