import { isUtf8 } from 'node:buffer';

/**
 * Reads a short text file however an editor or shell saved it: UTF-8, UTF-16 or UTF-32, with or without a
 * byte order mark, or else Latin-1. Every kind of line ending comes back as `\n`.
 */
export function decodeSavedText(bytes: Uint8Array): string {
  // Files that were joined together carry byte order marks in the middle too. DOS ends a file with 0x1a.
  return decode(Buffer.from(bytes))
    .replaceAll('\ufeff', '')
    .replaceAll('\x1a', '')
    .replace(/\r+\n|\r/g, '\n');
}

function decode(bytes: Buffer): string {
  if (bytes.length >= 4 && bytes.length % 4 === 0) {
    if (bytes.readUInt16LE(2) === 0) return decodeUtf32(bytes);
    if (bytes.readUInt16LE(0) === 0) return decodeUtf32(bytes.swap32());
  }
  if (bytes.length >= 2) {
    // Without a mark, the zero half of the first ASCII character gives the byte order.
    const mark = bytes.readUInt16BE(0);
    const units = bytes.subarray(0, bytes.length - (bytes.length % 2));
    if (mark === 0xfffe || bytes[1] === 0) return units.toString('utf16le');
    if (mark === 0xfeff || bytes[0] === 0) return units.swap16().toString('utf16le');
  }
  return isUtf8(bytes) ? bytes.toString('utf8') : bytes.toString('latin1').replace(/^\xef\xbb\xbf/, '');
}

function decodeUtf32(bytes: Buffer): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += 4) {
    const point = bytes.readUInt32LE(at);
    text += point > 0x10ffff ? '\ufffd' : String.fromCodePoint(point);
  }
  return text;
}
