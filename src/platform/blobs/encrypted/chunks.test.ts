import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  CHUNK_BYTES,
  Decryptor,
  Encryptor,
  encryptedSize,
  HEADER_BYTES,
  openHeader,
  plainSize,
} from './chunks.ts';

const KEY = Buffer.alloc(32, 7);
const sizes = fc
  .tuple(fc.nat(3), fc.constantFrom(0, 1, 5000, CHUNK_BYTES - 1))
  .map(([n, rest]) => n * CHUNK_BYTES + rest);

function inPieces(bytes: Buffer, length: number) {
  return Array.from({ length: Math.ceil(bytes.length / length) }, (_, n) =>
    bytes.subarray(n * length, (n + 1) * length),
  );
}

function encrypt(plain: Buffer, pieceLength: number) {
  const encryptor = new Encryptor(KEY, 'a');
  return Buffer.concat([...encryptor.update(inPieces(plain, pieceLength)), ...encryptor.final()]);
}

function decrypt(sealed: Buffer, pieceLength: number) {
  const decryptor = new Decryptor(openHeader(KEY, sealed.subarray(0, HEADER_BYTES), 'a'));
  const chunks = inPieces(sealed.subarray(HEADER_BYTES), pieceLength).flatMap((piece) =>
    decryptor.update(piece),
  );
  return Buffer.concat([...chunks, decryptor.final()]);
}

it('gives back any message however it is cut into pieces, and none that is changed or cut short', () =>
  fc.assert(
    fc.property(sizes, fc.integer({ min: 500, max: 40_000 }), fc.nat(), (size, pieceLength, place) => {
      const plain = Buffer.alloc(size, 'abcdefg');
      const sealed = encrypt(plain, pieceLength);
      expect([sealed.length, plainSize(sealed.length)]).toEqual([encryptedSize(size), size]);
      expect(decrypt(sealed, pieceLength).equals(plain)).toBe(true);
      const at = place % sealed.length;
      for (const length of [at, sealed.length - 16 - (size % CHUNK_BYTES)])
        expect(() => decrypt(sealed.subarray(0, length), pieceLength)).toThrow();
      sealed[at] ^= 1;
      expect(() => decrypt(sealed, pieceLength)).toThrow();
    }),
    { seed: 17 },
  ));
