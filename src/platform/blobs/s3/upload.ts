import { createHash } from 'node:crypto';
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
import { SECOND } from '../../clock.ts';
import { Batch } from '../../spool/batch.ts';
import { throwDiskFailure } from '../../spool/disk-failures.ts';
import type { Spool } from '../../spool/spool.ts';
import type { TemporaryFile } from '../../spool/temporary-file.ts';
import type { BlobWriter } from '../blob-store.ts';
import { type Attempt, type Bucket, IDLE_LIMIT_MS, refusalOf } from './bucket.ts';

/** S3 takes 10,000 parts of 5 MiB or more, and some stores want all but the last the same size. */
const PART_BYTES = 8 * 1024 * 1024;
const PARTS_IN_FLIGHT = 2;
/** A blob up to this size waits in memory, and not in the spool. */
const HELD_BYTES = 132 * 1024;
const READ_BYTES = 256 * 1024;
/** More silence is in order for each part: while its end drains from the socket, and while the store joins it. */
const DRAIN_MS_PER_PART = 10 * SECOND;
const JOIN_MS_PER_PART = 2 * SECOND;

type Body = { Body: Readable | Buffer; ContentLength: number; ContentMD5: string | undefined };

/**
 * One request for a blob of a single part, and a multipart upload for more. Each part waits in the spool, where it
 * costs no memory while a slow sender fills it, and can be read again for a retry.
 */
export class S3Writer implements BlobWriter {
  readonly #bucket: Bucket;
  readonly #spool: Spool;
  readonly #object: { Bucket: string; Key: string };
  readonly #sent: Promise<CompletedPart>[] = [];
  /** The parts that are not being sent yet. All but the last are full. */
  readonly #waiting: TemporaryFile[] = [];
  /** All the bytes so far, while they are few and no more are on their way. */
  #held: Buffer | undefined = Buffer.alloc(0);
  #size = 0;
  /** Set while a multipart upload is open. */
  #uploadId: string | undefined;

  constructor(bucket: Bucket, key: string, spool: Spool) {
    this.#bucket = bucket;
    this.#spool = spool;
    this.#object = { Bucket: bucket.name, Key: key };
  }

  async write(chunks: Buffer[]): Promise<void> {
    for (const chunk of chunks) this.#size += chunk.length;
    if (this.#held && this.#size <= HELD_BYTES) this.#held = Buffer.concat([this.#held, ...chunks]);
    else await this.#addToParts(chunks);
  }

  async #addToParts(chunks: Buffer[]): Promise<void> {
    const batch = new Batch();
    for (const chunk of this.#held ? [this.#held, ...chunks] : chunks) batch.add(chunk);
    this.#held = undefined;
    while (batch.bytes > 0) {
      let part = this.#waiting.at(-1);
      if (part === undefined || part.size === PART_BYTES) part = await this.#newPart();
      await part.append(batch.take(Math.min(batch.bytes, PART_BYTES - part.size)));
    }
  }

  async ready(): Promise<void> {
    if (this.#held) await this.#addToParts([]);
    while (this.#waiting.length > 1) await this.#startPart();
  }

  async commit(): Promise<void> {
    const { client } = this.#bucket;
    if (this.#held === undefined) await this.ready();
    if (this.#uploadId === undefined) {
      await this.#send(this.#held ?? this.#waiting[0] ?? Buffer.alloc(0), (body, attempt) =>
        client.send(new PutObjectCommand({ ...this.#object, ...body }), attempt),
      );
      return;
    }
    await this.#startPart();
    const MultipartUpload = { Parts: await Promise.all(this.#sent) };
    const complete = new CompleteMultipartUploadCommand({
      ...this.#object,
      UploadId: this.#uploadId,
      MultipartUpload,
    });
    const idleLimitMs = IDLE_LIMIT_MS + JOIN_MS_PER_PART * this.#sent.length;
    try {
      await this.#bucket.request((attempt) => client.send(complete, attempt), { idleLimitMs });
    } catch (error) {
      // If a reply was lost, the repeat finds the upload gone. Nobody else writes this key, so the blob is proof.
      const blob = await this.#bucket.head(this.#object.Key).catch(() => undefined);
      if (blob?.size !== this.#size) throw error;
    }
    this.#uploadId = undefined;
  }

  async close(): Promise<void> {
    for (const part of this.#waiting) await part.discard();
    // A part that arrives after the abort can survive it. If the store is down, the sweep aborts it later.
    await Promise.allSettled(this.#sent);
    if (this.#uploadId) await abortUpload(this.#bucket, this.#object.Key, this.#uploadId).catch(() => {});
  }

  async #newPart(): Promise<TemporaryFile> {
    const part = await this.#spool.create();
    this.#waiting.push(part);
    return part;
  }

  /** Starts sending the first part that waits, and waits until there is room for the next. */
  async #startPart(): Promise<void> {
    const { client } = this.#bucket;
    const begin = new CreateMultipartUploadCommand(this.#object);
    this.#uploadId ??= (await this.#bucket.request((attempt) => client.send(begin, attempt))).UploadId;
    const slot = { ...this.#object, UploadId: this.#uploadId, PartNumber: this.#sent.length + 1 };
    const sent = this.#send(this.#waiting.shift() as TemporaryFile, async (body, attempt) => {
      const { ETag } = await client.send(new UploadPartCommand({ ...slot, ...body }), attempt);
      return { ETag, PartNumber: slot.PartNumber };
    });
    // Its failure is raised when its turn to be awaited comes.
    sent.catch(() => {});
    this.#sent.push(sent);
    await this.#sent.at(-PARTS_IN_FLIGHT);
  }

  async #send<Result>(
    part: TemporaryFile | Buffer,
    send: (body: Body, attempt: Attempt) => Promise<Result>,
  ): Promise<Result> {
    const size = Buffer.isBuffer(part) ? part.length : part.size;
    let md5: string | undefined;
    const sendOnce = async (attempt: Attempt): Promise<Result> => {
      // On any repeat too: a store that demands it may hang up before we have read why.
      if (this.#bucket.wantsMd5 || attempt.isRepeat) md5 ??= await md5Of(part, attempt);
      if (Buffer.isBuffer(part)) return send({ Body: part, ContentLength: size, ContentMD5: md5 }, attempt);
      const body = Readable.from(readPart(part, attempt), { objectMode: false }).on('error', attempt.fail);
      return send({ Body: body, ContentLength: size, ContentMD5: md5 }, attempt).finally(() =>
        body.destroy(),
      );
    };
    const idleLimitMs = IDLE_LIMIT_MS + (DRAIN_MS_PER_PART * size) / PART_BYTES;
    const request = this.#bucket.request(sendOnce, { idleLimitMs });
    return Buffer.isBuffer(part) ? request : request.finally(() => part.discard());
  }
}

async function* readPart({ path, size }: TemporaryFile, attempt: Attempt): AsyncIterable<Buffer> {
  try {
    for await (const chunk of createReadStream(path, { end: size - 1, highWaterMark: READ_BYTES })) {
      attempt.progress();
      yield chunk;
    }
  } catch (error) {
    throwDiskFailure(error);
  }
}

async function md5Of(part: TemporaryFile | Buffer, attempt: Attempt): Promise<string> {
  const hash = createHash('md5');
  for await (const chunk of Buffer.isBuffer(part) ? [part] : readPart(part, attempt)) hash.update(chunk);
  return hash.digest('base64');
}

/** It does not wait for a busy store, since the next sweep tries again. */
export async function abortUpload(bucket: Bucket, key: string, uploadId: string): Promise<void> {
  const command = new AbortMultipartUploadCommand({ Bucket: bucket.name, Key: key, UploadId: uploadId });
  try {
    await bucket.request((attempt) => bucket.client.send(command, attempt), { inAHurry: true });
  } catch (error) {
    if (refusalOf(error) !== 'NoSuchUpload') throw error;
  }
}
