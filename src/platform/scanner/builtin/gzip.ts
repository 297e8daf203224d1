// zlib's own gzip reader drops the last output when a checksum is wrong or junk follows the data, although
// gunzip extracts such files. So the framing is read here, and zlib sees only the deflate streams.
import { hasAt, skipZeros } from '../../content-check/format.ts';
import type { ScanBudget } from './scan-budget.ts';
import { Inflater, type Sink } from './unpacking.ts';

export const GZIP_SIGNATURE = '\x1f\x8b\x08';
const TRAILER_BYTES = 8;
const LONGEST_HEADER = 128 * 1024;
const FLAG = { checksum: 2, extra: 4, name: 8, comment: 16 };

/** Where the header that begins at `start` ends, or undefined if it is not all here yet. */
function headerEnd(bytes: Buffer, start: number): number | undefined {
  let at = start + 10;
  if (at + 2 > bytes.length) return undefined;
  const flags = bytes.readUInt8(start + 3);
  if (flags & FLAG.extra) at += 2 + bytes.readUInt16LE(at);
  for (const field of [FLAG.name, FLAG.comment]) {
    if (!(flags & field)) continue;
    at = bytes.indexOf(0, at) + 1;
    if (at === 0) return undefined;
  }
  if (flags & FLAG.checksum) at += 2;
  return at <= bytes.length ? at : undefined;
}

/** The name recorded in the header, or else the archive's own without `.gz`. */
export function gzipContentName(head: Buffer, archiveName: string): string {
  const flags = head.length < 12 ? 0 : head.readUInt8(3);
  if (!(flags & FLAG.name)) return archiveName.replace(/\.gz$/i, '');
  const start = flags & FLAG.extra ? 12 + head.readUInt16LE(10) : 10;
  return head.toString('utf8', start, head.indexOf(0, start));
}

/** Unpacks every member of a gzip file, one after another, into one sink. */
export class GzipSink implements Sink {
  readonly #content: Sink;
  readonly #budget: ScanBudget;
  #inflater: Inflater | undefined;
  /** What has come of the last member's trailer and the next one's header. */
  #framing = Buffer.alloc(0);
  #headerStart = 0;
  #isStopped = false;

  constructor(content: Sink, budget: ScanBudget) {
    this.#content = content;
    this.#budget = budget;
  }

  async write(chunk: Buffer): Promise<void> {
    let rest: Buffer | undefined = chunk;
    while (!this.#isStopped && rest && rest.length > 0) {
      rest = this.#inflater ? await this.#inflate(this.#inflater, rest) : this.#readFraming(rest);
      this.#isStopped = rest === undefined;
    }
  }

  async #inflate(inflater: Inflater, chunk: Buffer): Promise<Buffer | undefined> {
    const rest = await inflater.write(chunk);
    if (rest && rest.length > 0) {
      inflater.close();
      this.#inflater = undefined;
      this.#headerStart = TRAILER_BYTES;
    }
    return rest;
  }

  #readFraming(chunk: Buffer): Buffer | undefined {
    const bytes = this.#framing.length > 0 ? Buffer.concat([this.#framing, chunk]) : chunk;
    // Tapes and some writers pad the file with zeros.
    if (bytes.length > this.#headerStart && skipZeros(bytes, this.#headerStart) === bytes.length) {
      this.#framing = Buffer.from(bytes.subarray(0, this.#headerStart + 1));
      return Buffer.alloc(0);
    }
    const end = headerEnd(bytes, this.#headerStart);
    if (end === undefined) {
      this.#framing = Buffer.from(bytes);
      this.#budget.spend(bytes.length);
      return bytes.length > LONGEST_HEADER || this.#budget.isSpent ? undefined : Buffer.alloc(0);
    }
    if (!hasAt(bytes, this.#headerStart, GZIP_SIGNATURE) || this.#budget.isSpent) return undefined;
    this.#framing = Buffer.alloc(0);
    this.#inflater = new Inflater(this.#content, this.#budget);
    return bytes.subarray(end);
  }

  end(): Promise<void> {
    const isCutShort =
      this.#inflater !== undefined || skipZeros(this.#framing, this.#headerStart) < this.#framing.length;
    if (this.#isStopped || isCutShort) this.#budget.noteGap('damaged');
    return this.#content.end();
  }

  close(): void {
    this.#inflater?.close();
    this.#content.close();
  }
}
