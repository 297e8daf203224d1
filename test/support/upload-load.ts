import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { type Client, type Reply, send } from './client.ts';
import { MIB, numberedText, sha256 } from './values.ts';

export interface AcknowledgedUpload {
  uploadId: string;
  sha256: string;
  size: number;
  /** Where a transform makes the file differ from what was sent. */
  sentSize?: number;
}

/** Further ways in: a site that serves `contentOf` at `/<number>.txt`, and a picture with what a transform makes of it. */
export interface Extras {
  siteUrl: string;
  picture: { content: Buffer; transform: string; result: Buffer };
}

const SIZES = [40, 3000, 70_000, 300_000, 2.5 * MIB];

export const contentOf = (number: number) => numberedText(SIZES[number % SIZES.length], `${number}:`);

/**
 * Uploads without pause by every way in, as a careful client would: a call that gets no answer, or a 503, is
 * repeated. It notes each upload whose bytes the server has acknowledged.
 */
export class UploadLoad {
  readonly acknowledged: AcknowledgedUpload[] = [];
  /** Calls that got no answer. */
  interruptions = 0;
  readonly #api: Client;
  readonly #extras: Extras | undefined;
  readonly #lanes: Promise<void>;
  #started = 0;
  #isStopping = false;

  constructor(api: Client, lanes = 6, extras?: Extras) {
    this.#extras = extras;
    this.#api = api;
    const lane = async () => {
      while (!this.#isStopping) await this.#uploadOne(this.#started++);
    };
    this.#lanes = Promise.all(Array.from({ length: lanes }, lane)).then(() => {});
    this.#lanes.catch(() => {});
  }

  /** Waits until this many more uploads have been acknowledged. */
  async progress(count: number) {
    const target = this.acknowledged.length + count;
    while (this.acknowledged.length < target) await Promise.race([this.#lanes, sleep(5)]);
  }

  stop() {
    this.#isStopping = true;
    return this.#lanes;
  }

  async #persist(call: () => Promise<Reply>, ...statuses: number[]) {
    for (const deadline = Date.now() + 100_000; ; await sleep(50)) {
      const reply = await call().catch((error) => {
        if (!(error instanceof TypeError) || Date.now() > deadline) throw error;
        this.interruptions++;
      });
      if (reply && statuses.includes(reply.status)) return reply;
      // Both 503 and the 409 of a request still taken to be running say when to try again.
      if (reply && (!reply.headers.has('retry-after') || Date.now() > deadline)) {
        throw new Error(`Expected ${statuses}, but got ${reply.status}: ${reply.bytes}`);
      }
    }
  }

  async #uploadOne(number: number) {
    const api = this.#api;
    const content = contentOf(number);
    const [filename, key] = [`load/${number % 4}/${number}.txt`, { 'idempotency-key': `load-${number}` }];
    const acknowledge = (uploadId: string) =>
      this.acknowledged.push({ uploadId, sha256: sha256(content), size: content.length });
    if (this.#extras && number % 7 === 1) {
      const url = `${this.#extras.siteUrl}/${number}.txt`;
      acknowledge((await this.#persist(() => api.fromUrl(url, { filename }, key), 202)).body.uploadId);
      return;
    }
    if (this.#extras && number % 7 === 4) {
      const { content: picture, transform, result } = this.#extras.picture;
      const { body } = await this.#persist(
        () => api.direct([[`load/${number}.png`, picture]], { transform }, key),
        202,
      );
      this.acknowledged.push({
        uploadId: body.uploadId,
        sha256: sha256(result),
        size: result.length,
        sentSize: picture.length,
      });
      return;
    }
    if (number % 3 === 0) {
      acknowledge((await this.#persist(() => api.direct([[filename, content]], {}, key), 202)).body.uploadId);
      return;
    }
    const session = (
      await this.#persist(() => api.createSession({ filename, size: content.length }, key), 201)
    ).body;
    if (number % 3 === 1) await this.#persist(() => api.put(session.uploadUrl, content), 200);
    else await this.#resume(session.resumableUrl, content);
    await this.#persist(() => api.complete(session.uploadId), 202);
    acknowledge(session.uploadId);
  }

  async #resume(url: string, content: Buffer) {
    const tus = { 'tus-resumable': '1.0.0' };
    for (let offset = 0; offset < content.length; ) {
      const headers = {
        ...tus,
        'upload-offset': String(offset),
        'content-type': 'application/offset+octet-stream',
      };
      const body = content.subarray(offset, offset + Math.ceil(content.length / 2));
      let reply = await this.#persist(() => send(url, { method: 'PATCH', headers, body }), 204, 409);
      if (reply.status === 409)
        reply = await this.#persist(() => send(url, { method: 'HEAD', headers: tus }), 200);
      const reached = Number(reply.headers.get('upload-offset'));
      expect(reached, 'an acknowledged offset is never lost').toBeGreaterThanOrEqual(offset);
      offset = reached;
    }
  }
}

/** Each upload ends COMPLETED, and downloads as it was sent. Gives the files. */
export async function expectAllStored(api: Client, uploads: AcknowledgedUpload[]) {
  const files = [];
  for (const upload of uploads) {
    const { session, file } = await api.settled(upload.uploadId);
    expect([session.status, session.failureReason]).toEqual(['COMPLETED', null]);
    expect(sha256((await send(file.url)).bytes)).toBe(upload.sha256);
    files.push(file);
  }
  return files;
}
