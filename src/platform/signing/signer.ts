import { createHmac, hkdfSync, timingSafeEqual } from 'node:crypto';

/** Keys derive from the instance's secret, one for each purpose, so nothing made for one passes for another. */
export class Signer {
  readonly #secret: string;
  readonly #keys = new Map<string, Buffer>();

  constructor(secret: string) {
    this.#secret = secret;
  }

  /** 32 bytes. A purpose's name is part of stored data and issued URLs: never change one. */
  key(purpose: string): Buffer {
    let key = this.#keys.get(purpose);
    if (key === undefined) {
      key = Buffer.from(hkdfSync('sha256', this.#secret, 'stowage', purpose, 32));
      this.#keys.set(purpose, key);
    }
    return key;
  }

  sign(purpose: string, message: string): string {
    return createHmac('sha256', this.key(purpose)).update(message).digest('base64url');
  }

  verify(purpose: string, message: string, signature: string): boolean {
    return isSameSecret(this.sign(purpose, message), signature);
  }

  /** Identifies the secret without revealing it. */
  get fingerprint(): string {
    return this.key('fingerprint').toString('hex');
  }
}

export function isSameSecret(expected: string, given: string): boolean {
  const [left, right] = [Buffer.from(expected), Buffer.from(given)];
  return left.length === right.length && timingSafeEqual(left, right);
}
