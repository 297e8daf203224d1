// Lists a ZIP from its central directory, as extractors do. yauzl refuses archives that they open (a
// prefix, trailing bytes, a wrong count or size), and each of those would be a place to hide a file.
import { hasAt } from '../../content-check/format.ts';
import { type ByteSource, borrowBuffer, returnBuffer } from './byte-source.ts';

const END_RECORD = Buffer.from('PK\x05\x06', 'latin1');
const END_RECORD_BYTES = 22;
const LONGEST_COMMENT = 0xffff;
const ENTRY = 'PK\x01\x02';
const ENTRY_BYTES = 46;
/** The end record, its Zip64 form, and a digital signature. */
const AFTER_ENTRIES = ['PK\x05\x06', 'PK\x06\x06', 'PK\x05\x05'];
const IN_ZIP64_FIELD = 0xffffffff;
/** A comment or a stored archive may hold something like an end record, so several are tried. */
const MOST_END_RECORDS = 16;

export interface ZipEntry {
  name: string;
  method: number;
  isEncrypted: boolean;
  packedSize: number;
  /** As the archive claims it. */
  size: number;
  /** Of its local header. */
  offset: number;
}

interface Directory {
  start: number;
  /** How many bytes were put before the archive without its offsets being corrected. */
  shift: number;
}

function readAt(source: ByteSource, position: number, length: number): Buffer {
  return source.read(Buffer.allocUnsafe(length), position);
}

function readUInt64(bytes: Buffer, at: number): number {
  return Number(bytes.readBigUInt64LE(at));
}

function findDirectory(source: ByteSource): Directory | undefined {
  const buffer = borrowBuffer();
  try {
    const tailStart = Math.max(0, source.size - LONGEST_COMMENT - END_RECORD_BYTES);
    const tail = source.read(buffer, tailStart);
    let at = tail.length - END_RECORD_BYTES + 1;
    for (let tries = 0; tries < MOST_END_RECORDS && at > 0; tries++) {
      at = tail.lastIndexOf(END_RECORD, at - 1);
      const directory = at >= 0 && readEndRecord(source, tailStart + at);
      if (directory) return directory;
    }
    return undefined;
  } finally {
    returnBuffer(buffer);
  }
}

function readEndRecord(source: ByteSource, position: number): Directory | undefined {
  const record = readAt(source, position, END_RECORD_BYTES);
  const claims = [{ end: position, length: record.readUInt32LE(12), offset: record.readUInt32LE(16) }];

  const locator = readAt(source, position - 20, 20);
  for (const end of hasAt(locator, 0, 'PK\x06\x07') ? [position - 76, readUInt64(locator, 8)] : []) {
    const wide = readAt(source, end, 56);
    if (wide.length === 56 && hasAt(wide, 0, 'PK\x06\x06')) {
      claims.unshift({ end, length: readUInt64(wide, 40), offset: readUInt64(wide, 48) });
    }
  }
  return claims
    .flatMap(({ end, length, offset }) =>
      [end - length, offset].map((start) => ({ start, shift: start - offset })),
    )
    .find(({ start }) => hasAt(readAt(source, start, 4), 0, ENTRY));
}

/** The values of the Zip64 extra field, in order. */
function zip64Values(extra: Buffer): number[] {
  for (let at = 0; at + 4 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    if (extra.readUInt16LE(at) !== 1) continue;
    const values = extra.subarray(at + 4, at + 4 + extra.readUInt16LE(at + 2));
    return [0, 8, 16].filter((start) => start + 8 <= values.length).map((start) => readUInt64(values, start));
  }
  return [];
}

/** Calls `onDamage` if the directory is missing or breaks off. */
export function* zipEntries(source: ByteSource, onDamage: () => void): Generator<ZipEntry> {
  const directory = findDirectory(source);
  if (!directory) return onDamage();
  for (let position = directory.start; ; ) {
    const header = readAt(source, position, ENTRY_BYTES);
    if (AFTER_ENTRIES.some((record) => hasAt(header, 0, record))) return;
    if (header.length < ENTRY_BYTES || !hasAt(header, 0, ENTRY)) return onDamage();
    const nameLength = header.readUInt16LE(28);
    const rest = readAt(source, position + ENTRY_BYTES, nameLength + header.readUInt16LE(30));
    position += ENTRY_BYTES + rest.length + header.readUInt16LE(32);

    const wideValues = zip64Values(rest.subarray(nameLength));
    const [size = 0, packedSize = 0, offset = 0] = [24, 20, 42]
      .map((at) => header.readUInt32LE(at))
      .map((value) => (value === IN_ZIP64_FIELD ? (wideValues.shift() ?? value) : value));
    yield {
      name: rest.toString('utf8', 0, nameLength),
      method: header.readUInt16LE(10),
      isEncrypted: (header.readUInt16LE(8) & 1) === 1,
      packedSize,
      size,
      offset: offset + directory.shift,
    };
  }
}

/** Where an entry's packed bytes begin, or undefined if its local header is missing. */
export function contentOffset(source: ByteSource, entry: ZipEntry): number | undefined {
  const header = readAt(source, entry.offset, 30);
  if (header.length < 30 || !hasAt(header, 0, 'PK\x03\x04')) return undefined;
  return entry.offset + 30 + header.readUInt16LE(26) + header.readUInt16LE(28);
}
