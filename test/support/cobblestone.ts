/** Decrypts a blob by docs/encryption.md and the C2SP specification alone. It shares no code with the server. */
const { subtle } = globalThis.crypto;

export async function unwrapKey(master: Buffer, wrapped: Buffer) {
  const wrapping = await subtle.importKey('raw', master, 'AES-KW', false, ['unwrapKey']);
  const key = await subtle.unwrapKey('raw', wrapped, wrapping, 'AES-KW', 'AES-GCM', true, ['decrypt']);
  return Buffer.from(await subtle.exportKey('raw', key));
}

export async function decrypt(inputKey: Buffer, context: Buffer, message: Buffer) {
  const mac = await subtle.importKey('raw', inputKey, { name: 'HMAC', hash: 'SHA-512' }, false, ['sign']);
  const info = [
    ...Buffer.from('c2sp.org/chunked-encryption@v1+AEAD_AES_256_GCM'),
    0,
    ...message.subarray(0, 24),
    ...context,
  ];
  const one = new Uint8Array(await subtle.sign('HMAC', mac, Uint8Array.from([...info, 1])));
  const two = new Uint8Array(await subtle.sign('HMAC', mac, Uint8Array.from([...one, ...info, 2])));
  const derived = Buffer.concat([one, two]);
  if (!derived.subarray(44, 76).equals(message.subarray(24, 56))) throw new Error('The commitment differs.');
  const key = await subtle.importKey('raw', derived.subarray(0, 32), 'AES-GCM', false, ['decrypt']);
  const baseNonce = BigInt(`0x${derived.toString('hex', 32, 44)}`);
  const chunks: Buffer[] = [];
  while (chunks.length === 0 || chunks.at(-1)?.length === 16_384) {
    const iv = Buffer.from((baseNonce ^ BigInt(chunks.length)).toString(16).padStart(24, '0'), 'hex');
    const start = 56 + chunks.length * 16_400;
    chunks.push(
      Buffer.from(
        await subtle.decrypt({ name: 'AES-GCM', iv }, key, message.subarray(start, start + 16_400)),
      ),
    );
  }
  return Buffer.concat(chunks);
}
