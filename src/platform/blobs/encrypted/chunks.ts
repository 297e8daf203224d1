/** Cobblestone-256, as https://c2sp.org/chunked-encryption specifies it: AES-256-GCM over chunks of 16 KiB. */
import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  type KeyObject,
  randomBytes,
  timingSafeEqual,
} from 'node:crypto';

export const CHUNK_BYTES = 16 * 1024;
export const HEADER_BYTES = 56;
const SALT_BYTES = 24;
const TAG_BYTES = 16;
const SEALED_CHUNK_BYTES = CHUNK_BYTES + TAG_BYTES;
const LABEL = Buffer.from('c2sp.org/chunked-encryption@v1+AEAD_AES_256_GCM\0');

/** The key and base nonce of one message. */
export interface MessageKey {
  key: KeyObject;
  nonce: Buffer;
}

/** Where a chunk starts in the ciphertext. */
export function offsetOf(chunk: number): number {
  return HEADER_BYTES + chunk * SEALED_CHUNK_BYTES;
}

/** The last chunk is always short, so it may be empty. That is how a reader knows that nothing was cut off. */
export function encryptedSize(size: number): number {
  return offsetOf(Math.floor(size / CHUNK_BYTES)) + (size % CHUNK_BYTES) + TAG_BYTES;
}

export function plainSize(encrypted: number): number {
  const body = encrypted - HEADER_BYTES;
  return Math.max(0, body - TAG_BYTES * Math.max(1, Math.ceil(body / SEALED_CHUNK_BYTES)));
}

/** HKDF-Expand with SHA-512. Node's own HKDF cannot leave out the Extract step. */
function derive(inputKey: Buffer, salt: Buffer, context: string): MessageKey & { commitment: Buffer } {
  const info = Buffer.concat([LABEL, salt, Buffer.from(context)]);
  const block = (previous: Buffer, counter: number): Buffer =>
    createHmac('sha512', inputKey).update(previous).update(info).update(Buffer.of(counter)).digest();
  const first = block(Buffer.alloc(0), 1);
  const output = Buffer.concat([first, block(first, 2)]);
  return {
    key: createSecretKey(output.subarray(0, 32)),
    nonce: output.subarray(32, 44),
    commitment: output.subarray(44, 76),
  };
}

/** Undefined unless the header was made with this input key and context. */
export function openHeader(inputKey: Buffer, header: Buffer, context: string): MessageKey | undefined {
  if (header.length !== HEADER_BYTES) return undefined;
  const derived = derive(inputKey, header.subarray(0, SALT_BYTES), context);
  return timingSafeEqual(derived.commitment, header.subarray(SALT_BYTES)) ? derived : undefined;
}

/** Four bytes of counter reach 64 TiB. */
function nonceOf({ nonce }: MessageKey, chunk: number): Buffer {
  const own = Buffer.from(nonce);
  own.writeUInt32BE((own.readUInt32BE(8) ^ chunk) >>> 0, 8);
  return own;
}

/** Cuts bytes into pieces of one length. It copies what is left over, since callers lend their memory. */
class Cutter {
  readonly #length: number;
  rest: Buffer = Buffer.alloc(0);

  constructor(length: number) {
    this.#length = length;
  }

  *cut(bytes: Buffer): Generator<Buffer> {
    let at = 0;
    if (this.rest.length > 0) {
      at = this.#length - this.rest.length;
      this.rest = Buffer.concat([this.rest, bytes.subarray(0, at)]);
      if (this.rest.length < this.#length) return;
      yield this.rest;
    }
    for (; at + this.#length <= bytes.length; at += this.#length) yield bytes.subarray(at, at + this.#length);
    this.rest = Buffer.from(bytes.subarray(at));
  }
}

export class Encryptor {
  readonly #key: MessageKey;
  readonly #cutter = new Cutter(CHUNK_BYTES);
  readonly #output: Buffer[];
  #chunk = 0;

  constructor(inputKey: Buffer, context: string) {
    const salt = randomBytes(SALT_BYTES);
    const { commitment, ...key } = derive(inputKey, salt, context);
    this.#key = key;
    this.#output = [salt, commitment];
  }

  update(pieces: Buffer[]): Buffer[] {
    for (const piece of pieces) for (const chunk of this.#cutter.cut(piece)) this.#seal(chunk);
    return this.#output.splice(0);
  }

  final(): Buffer[] {
    this.#seal(this.#cutter.rest);
    return this.#output.splice(0);
  }

  #seal(chunk: Buffer): void {
    const cipher = createCipheriv('aes-256-gcm', this.#key.key, nonceOf(this.#key, this.#chunk++));
    const sealed = cipher.update(chunk);
    cipher.final();
    this.#output.push(sealed, cipher.getAuthTag());
  }
}

/** Takes the ciphertext from the start of a chunk. Both methods throw, and give nothing, if a chunk is not authentic. */
export class Decryptor {
  readonly #key: MessageKey;
  readonly #cutter = new Cutter(SEALED_CHUNK_BYTES);
  #chunk: number;

  constructor(key: MessageKey, firstChunk = 0) {
    this.#key = key;
    this.#chunk = firstChunk;
  }

  update(bytes: Buffer): Buffer[] {
    return Array.from(this.#cutter.cut(bytes), (chunk) => this.#open(chunk));
  }

  /** Call it at the end of the message. */
  final(): Buffer {
    return this.#open(this.#cutter.rest);
  }

  #open(sealed: Buffer): Buffer {
    const nonce = nonceOf(this.#key, this.#chunk++);
    const decipher = createDecipheriv('aes-256-gcm', this.#key.key, nonce, { authTagLength: TAG_BYTES });
    const plain = decipher.setAuthTag(sealed.subarray(-TAG_BYTES)).update(sealed.subarray(0, -TAG_BYTES));
    decipher.final();
    return plain;
  }
}
