const SLICE_BYTES = 2 * 1024 ** 2;
/** Reading more would hold up the upload. Past it, the time of the last change stands in for the rest. */
const MOST_READ_BYTES = 64 * 1024 ** 2;

/**
 * Tells files apart by their bytes, since a phone gives every photo one name and a new date at each pick.
 * It is a plain 64-bit hash, because pages served over HTTP have no Web Crypto digest.
 */
export async function fingerprintOf(file: File): Promise<string> {
  let low = 0x243f6a88;
  let high = 0x13198a2e;
  for (let start = 0; start < Math.min(file.size, MOST_READ_BYTES); start += SLICE_BYTES) {
    const bytes = new Uint8Array(await file.slice(start, start + SLICE_BYTES).arrayBuffer());
    const words = new Int32Array(Math.ceil(bytes.length / 4));
    new Uint8Array(words.buffer).set(bytes);
    for (let at = 0; at < words.length; at++) {
      low = Math.imul(low ^ (words[at] as number), 0x9e3779b1);
      low ^= low >>> 15;
      high = Math.imul(high + low, 0x85ebca6b);
      high ^= high >>> 13;
    }
  }
  const changedAt = file.size > MOST_READ_BYTES ? file.lastModified : 0;
  return [file.size, changedAt, high >>> 0, low >>> 0].map((part) => part.toString(36)).join('-');
}
