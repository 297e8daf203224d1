import { hasAt } from '../../content-check/format.ts';
import { isTarHeader, TAR_BLOCK, tarNumber } from '../../content-check/tar-header.ts';
import type { ScanBudget } from './scan-budget.ts';
import type { OpenEntry, Sink } from './unpacking.ts';

const EMPTY_BLOCK = Buffer.alloc(TAR_BLOCK);
const LONGEST_EXTENSION = 64 * 1024;
/** Links, devices, folders and pipes have no content, whatever their size field says. */
const WITHOUT_CONTENT = /[1-6]/;

function field(bytes: Buffer, start: number, length: number): string {
  return bytes.toString('utf8', start, start + length).split('\0', 1)[0] ?? '';
}

/** Collects an entry that describes the next one: a GNU long name, or pax records. */
function extensionSink(onEnd: (content: Buffer) => void): Sink {
  let content = Buffer.alloc(0);
  return {
    async write(chunk) {
      if (content.length >= LONGEST_EXTENSION) return;
      content = Buffer.concat([content, chunk.subarray(0, LONGEST_EXTENSION)]);
    },
    end: async () => onEnd(content),
    close() {},
  };
}

/** Hands each file in a tar archive to a sink of its own. */
export class TarSink implements Sink {
  readonly #openEntry: OpenEntry;
  readonly #budget: ScanBudget;
  readonly #header = Buffer.alloc(TAR_BLOCK);
  #headerLength = 0;
  #entry: Sink | undefined;
  #contentLeft = 0;
  #paddingLeft = 0;
  #next: { name?: string; size?: number } = {};
  #isStopped = false;

  constructor(openEntry: OpenEntry, budget: ScanBudget) {
    this.#openEntry = openEntry;
    this.#budget = budget;
  }

  async write(chunk: Buffer): Promise<void> {
    for (let at = 0; at < chunk.length && !this.#isStopped; ) {
      if (this.#contentLeft > 0) {
        const content = chunk.subarray(at, at + Math.min(this.#contentLeft, chunk.length));
        at += content.length;
        this.#contentLeft -= content.length;
        await this.#entry?.write(content);
        if (this.#contentLeft === 0) await this.#endEntry();
      } else if (this.#paddingLeft > 0) {
        const skipped = Math.min(this.#paddingLeft, chunk.length - at);
        at += skipped;
        this.#paddingLeft -= skipped;
      } else {
        const copied = chunk.copy(this.#header, this.#headerLength, at);
        at += copied;
        this.#headerLength = (this.#headerLength + copied) % TAR_BLOCK;
        // Reading on past the end marker finds archives that were joined together.
        if (this.#headerLength === 0 && !this.#header.equals(EMPTY_BLOCK)) this.#beginEntry();
      }
    }
  }

  #beginEntry(): void {
    const header = this.#header;
    const type = header.toString('latin1', 156, 157);
    const isExtension = 'LKxXg'.includes(type);
    const size = (isExtension ? undefined : this.#next.size) ?? tarNumber(header, 124, 12);
    const isDamaged = !isTarHeader(header) || !Number.isSafeInteger(size);
    if (isDamaged) this.#budget.noteGap('damaged');
    this.#isStopped = isDamaged || !this.#budget.takeEntry();
    if (this.#isStopped) return;
    this.#contentLeft = WITHOUT_CONTENT.test(type) ? 0 : size;
    this.#paddingLeft = (TAR_BLOCK - (this.#contentLeft % TAR_BLOCK)) % TAR_BLOCK;

    if (isExtension) {
      if (size > 0) this.#entry = extensionSink((content) => this.#readExtension(type, content));
      return;
    }
    const prefix = hasAt(header, 257, 'ustar\0') ? field(header, 345, 155) : '';
    const name = this.#next.name ?? `${prefix && `${prefix}/`}${field(header, 0, 100)}`;
    this.#next = {};
    if (this.#contentLeft > 0) this.#entry = this.#openEntry(name);
  }

  #readExtension(type: string, content: Buffer): void {
    if (type === 'L') this.#next.name = field(content, 0, content.length);
    if (type.toLowerCase() !== 'x') return;
    for (const [, key, value] of content.toString().matchAll(/(?:^|\n)\d+ (path|size)=([^\n]+)/g)) {
      if (key === 'path') this.#next.name = value;
      else if (/^\d+$/.test(value ?? '')) this.#next.size = Number(value);
    }
  }

  end(): Promise<void> {
    if (this.#contentLeft > 0) this.#budget.noteGap('damaged');
    return this.#endEntry();
  }

  async #endEntry(): Promise<void> {
    await this.#entry?.end();
    this.close();
  }

  close(): void {
    this.#entry?.close();
    this.#entry = undefined;
  }
}
