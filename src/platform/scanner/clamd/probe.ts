// clamd has no command that tells its limits, and past some of them it answers OK without looking. The one
// way to know is to send a file of the size in question with the EICAR test file at its very end.
import { constants, deflateRawSync } from 'node:zlib';
import { TAR_BLOCK } from '../../content-check/tar-header.ts';
import { EICAR } from '../builtin/pattern-search.ts';
import type { ClamdClient } from './clamd-client.ts';

export type ProbeResult =
  | { outcome: 'scanned' }
  /** It says that a limit stopped it. */
  | { outcome: 'refused'; setting: string }
  /** It answers OK without having looked. */
  | { outcome: 'skipped' }
  /** It misses the test file at any size, so it has no signatures, or none of the usual ones. */
  | { outcome: 'blind' };

/** Two headers, the test file's block, and the end marker. */
const FRAME_BYTES = 5 * TAR_BLOCK;
const ZEROS = Buffer.alloc(256 * 1024);

function tarHeader(name: string, size: number): Buffer {
  const header = Buffer.alloc(TAR_BLOCK);
  header.write(name);
  header.write(
    ['0000644', '0000000', '0000000', size.toString(8).padStart(11, '0'), '0'.repeat(11)].join('\0'),
    100,
  );
  header.write(`${' '.repeat(8)}0`, 148);
  header.write('ustar\x0000', 257);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  header.write(`${checksum.toString(8).padStart(6, '0')}\0`, 148);
  return header;
}

function* zeros(length: number): Generator<Buffer> {
  for (let left = length; left > 0; left -= ZEROS.length)
    yield ZEROS.subarray(0, Math.min(left, ZEROS.length));
}

/** A tar, because the published signature matches the test string only as a file of its own. */
function* probeArchive(size: number): Generator<Buffer> {
  const room = Math.max(0, size - FRAME_BYTES);
  const filler = room - (room % TAR_BLOCK);
  yield tarHeader('filler', filler);
  yield* zeros(filler);
  yield tarHeader('stowage-probe', EICAR.length);
  yield EICAR;
  yield* zeros(3 * TAR_BLOCK - EICAR.length + (room % TAR_BLOCK));
}

export async function probeSize(client: ClamdClient, size: number): Promise<ProbeResult> {
  const result = await client.scanStream(() => probeArchive(size));
  if (result.kind === 'found') return { outcome: 'scanned' };
  if (result.kind === 'limit') return { outcome: 'refused', setting: result.setting };
  const control = await client.scanStream(() => [EICAR]);
  return { outcome: control.kind === 'found' ? 'skipped' : 'blind' };
}

/** More than the 2 GiB that ClamAV's limits can be raised to. */
const HUGE_ENTRY_MIB = 2049;

function littleEndian(width: 2 | 4, ...values: number[]): Buffer {
  const bytes = Buffer.alloc(width * values.length);
  for (const [index, value] of values.entries()) bytes.writeUIntLE(value, index * width, width);
  return bytes;
}

/** A ZIP of one entry, which is all zeros. */
function hugeZip(): Buffer[] {
  const join = (...parts: (Buffer | string)[]): Buffer =>
    Buffer.concat(parts.map((part) => Buffer.from(part)));
  const mebibyte = deflateRawSync(Buffer.alloc(2 ** 20), { finishFlush: constants.Z_FULL_FLUSH });
  const packed = join(Buffer.alloc(mebibyte.length * HUGE_ENTRY_MIB, mebibyte), deflateRawSync(''));
  const name = 'stowage-probe';
  // Version, flags, method, time and date; checksum and both sizes; the lengths of the name and the extra field.
  const facts = join(
    littleEndian(2, 20, 0, 8, 0, 0),
    littleEndian(4, 0, packed.length, HUGE_ENTRY_MIB * 2 ** 20),
    littleEndian(2, name.length, 0),
  );
  const entry = join('PK\x03\x04', facts, name, packed);
  const directory = join('PK\x01\x02\x14\0', facts, Buffer.alloc(14), name);
  const end = join(
    'PK\x05\x06',
    littleEndian(2, 0, 0, 1, 1),
    littleEndian(4, directory.length, entry.length),
    '\0\0',
  );
  return [entry, directory, end];
}

/**
 * Whether clamd unpacks archives, and says so when a limit stops it. That takes `AlertExceedsMax`, and also a
 * `MaxScanSize` within `MaxFileSize`: it cuts a ZIP's entry off at `MaxFileSize` without a word.
 */
export async function reportsLimits(client: ClamdClient): Promise<boolean> {
  const result = await client.scanStream(hugeZip);
  return result.kind === 'limit' && result.setting === 'MaxScanSize';
}
