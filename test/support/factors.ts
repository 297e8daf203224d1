// An authenticator app and a passkey, written from RFC 6238 and the WebAuthn specification.
import { createHash, createHmac, generateKeyPairSync, randomBytes, sign } from 'node:crypto';
import { isoCBOR } from '@simplewebauthn/server/helpers';
import { expect } from 'vitest';
import { type Dashboard, PASSWORD } from './dashboard.ts';

export const TOTP_PERIOD_MS = 30_000;

/** `key` is in base 32, as an app gets it. */
export function totpCode(key: string, time: number) {
  const bits = [...key].map((letter) =>
    'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(letter).toString(2).padStart(5, '0'),
  );
  const secret = Buffer.from((bits.join('').match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2)));
  const counter = Buffer.alloc(8);
  counter.writeBigUInt64BE(BigInt(Math.floor(time / TOTP_PERIOD_MS)));
  const mac = createHmac('sha1', secret).update(counter).digest();
  return String((mac.readUInt32BE(mac[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

export const keyIn = (uri: string) => new URL(uri).searchParams.get('secret') as string;

export async function addApp(person: Pick<Dashboard, 'api' | 'stowage'>) {
  const key = keyIn((await person.api('POST', '/auth/factors/totp', { password: PASSWORD })).body.uri);
  const code = totpCode(key, person.stowage.now());
  const { status, body } = await person.api('POST', '/auth/factors/totp/confirm', { code });
  expect(status, body.message).toBe(200);
  /** The next period's, which the server takes at once and has not seen. */
  const nextCode = () => totpCode(key, person.stowage.now() + TOTP_PERIOD_MS);
  return { key, usedCode: code, nextCode, recoveryCodes: body.recoveryCodes as string[] };
}

const sha256 = (data: string | Buffer) => createHash('sha256').update(data).digest();
const encode = (bytes: Uint8Array) => Buffer.from(bytes).toString('base64url');
const [PRESENT, UNLOCKED, HAS_KEY] = [1, 4, 64];

export class Passkey {
  readonly #id = randomBytes(16);
  readonly #keys = generateKeyPairSync('ec', { namedCurve: 'P-256' });

  constructor(readonly origin: string) {}

  #data(flags: number, ...rest: Uint8Array[]) {
    return Buffer.concat([sha256(new URL(this.origin).hostname), Buffer.from([flags, 0, 0, 0, 0]), ...rest]);
  }

  #credential<Response>(response: Response) {
    return { id: encode(this.#id), rawId: encode(this.#id), type: 'public-key', response };
  }

  create({ challenge }: { challenge: string }) {
    const { x = '', y = '' } = this.#keys.publicKey.export({ format: 'jwk' });
    const point = [x, y].map((part) => new Uint8Array(Buffer.from(part, 'base64url')));
    const key = new Map<number, number | Uint8Array>()
      .set(1, 2)
      .set(3, -7)
      .set(-1, 1)
      .set(-2, point[0])
      .set(-3, point[1]);
    const data = this.#data(
      PRESENT | UNLOCKED | HAS_KEY,
      Buffer.alloc(16),
      Buffer.from([0, 16]),
      this.#id,
      isoCBOR.encode(key),
    );
    const attestation = new Map()
      .set('fmt', 'none')
      .set('attStmt', new Map())
      .set('authData', new Uint8Array(data));
    const client = JSON.stringify({ type: 'webauthn.create', challenge, origin: this.origin });
    return this.#credential({
      clientDataJSON: encode(Buffer.from(client)),
      attestationObject: encode(isoCBOR.encode(attestation)),
    });
  }

  answer({ challenge }: { challenge: string }, { origin = this.origin, isUnlocked = true } = {}) {
    const client = Buffer.from(JSON.stringify({ type: 'webauthn.get', challenge, origin }));
    const data = this.#data(PRESENT | (isUnlocked ? UNLOCKED : 0));
    const signature = sign('sha256', Buffer.concat([data, sha256(client)]), this.#keys.privateKey);
    const response = {
      clientDataJSON: encode(client),
      authenticatorData: encode(data),
      signature: encode(signature),
    };
    return { credential: this.#credential(response) };
  }
}

export async function addPasskey(person: Pick<Dashboard, 'api' | 'stowage'>) {
  const passkey = new Passkey(person.stowage.url);
  const options = await person.api('POST', '/auth/factors/passkeys/options', { password: PASSWORD });
  const credential = passkey.create(options.body);
  const { status, body } = await person.api('POST', '/auth/factors/passkeys', { name: 'Key', credential });
  expect(status, body.message).toBe(200);
  return passkey;
}
