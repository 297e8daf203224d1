export const TAR_BLOCK = 512;

/** A header's numeric field: octal digits, or base 256 when the top bit is set. NaN if it is neither. */
export function tarNumber(block: Buffer, start: number, length: number): number {
  const field = block.subarray(start, start + length);
  if (field[0] === 0x80) return field.subarray(1).reduce((value, byte) => value * 256 + byte, 0);
  const digits = /^[ \0]*([0-7]*)(?:[ \0]|$)/.exec(field.toString('latin1'))?.[1];
  return digits === undefined ? Number.NaN : Number.parseInt(digits || '0', 8);
}

/** The oldest tar has no signature, so the header's checksum is the test for all of them. */
export function isTarHeader(bytes: Buffer): boolean {
  if (bytes.length < TAR_BLOCK) return false;
  const stated = tarNumber(bytes, 148, 8);
  if (!(stated > 0)) return false;
  let unsigned = 0;
  let signed = 0;
  for (let at = 0; at < TAR_BLOCK; at++) {
    const byte = at >= 148 && at < 156 ? 0x20 : (bytes[at] ?? 0);
    unsigned += byte;
    signed += byte > 127 ? byte - 256 : byte;
  }
  return stated === unsigned || stated === signed;
}
