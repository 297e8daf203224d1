import { type Format, hasAt, skipZeros, startsWith } from '../format.ts';
import { isTarHeader, TAR_BLOCK } from '../tar-header.ts';

export const zip: Format = {
  name: 'a ZIP archive',
  usual: 'zip',
  // An entry, an empty archive, and the two markers of a split one.
  matches: startsWith('PK\x03\x04', 'PK\x05\x06', 'PK\x07\x08', 'PK00PK\x03\x04'),
  // A ZIP is read from its end, so anything may come before it.
  resembles: ({ tail }) => {
    const end = tail.lastIndexOf('PK\x05\x06');
    return end >= 0 && end + 22 <= tail.length && end + 22 + tail.readUInt16LE(end + 20) === tail.length;
  },
};

export const rar: Format = {
  name: 'a RAR archive',
  usual: 'rar',
  matches: startsWith('Rar!\x1a\x07', 'RE~^\x07\0'),
};
export const sevenZip: Format = {
  name: 'a 7-Zip archive',
  usual: '7z',
  matches: startsWith('7z\xbc\xaf\x27\x1c'),
};
export const gzip: Format = { name: 'a gzip archive', usual: 'gz', matches: startsWith('\x1f\x8b\x08') };
export const xz: Format = { name: 'an XZ archive', usual: 'xz', matches: startsWith('\xfd7zXZ\0') };

export const bzip2: Format = {
  name: 'a bzip2 archive',
  usual: 'bz2',
  // After the level comes a block, or at once the end of the stream.
  matches: ({ head }) =>
    hasAt(head, 0, 'BZh') && (hasAt(head, 4, '1AY&SY') || hasAt(head, 4, '\x17rE8P\x90')),
};

export const tar: Format = {
  name: 'a tar archive',
  usual: 'tar',
  matches: ({ head }) => isTarHeader(head),
  // An empty archive is its end marker alone, padded to one record at most.
  resembles: ({ head, size }) =>
    (size === 2 * TAR_BLOCK || size === 20 * TAR_BLOCK) && skipZeros(head) === size,
};

/** Where sector 16's data lies: in plain sectors, in raw ones of modes 1 and 2, and without sync bytes. */
const VOLUME_DESCRIPTORS = [16 * 2048, 16 * 2352 + 16, 16 * 2352 + 24, 16 * 2336 + 8, 16 * 2448 + 16];

export const opticalDisc: Format = {
  name: 'an ISO disc image',
  usual: 'iso',
  // ISO 9660, UDF and High Sierra.
  matches: ({ head }) =>
    VOLUME_DESCRIPTORS.some(
      (at) =>
        hasAt(head, at + 1, 'CD001\x01') || hasAt(head, at, '\0BEA01') || hasAt(head, at + 9, 'CDROM\x01'),
    ),
};

export const appleDiskImage: Format = {
  name: 'an Apple disk image',
  usual: 'dmg',
  matches: ({ head, tail }) =>
    hasAt(tail, tail.length - 512, 'koly\0') ||
    hasAt(tail, tail.length - 8, 'cdsaencr') ||
    ['koly\0', 'encrcdsa\0', 'sprs\0', 'shdw\0'].some((magic) => hasAt(head, 0, magic)),
};

function hasBootRecord(head: Buffer): boolean {
  if (!hasAt(head, 510, '\x55\xaa')) return false;
  const isPartitioned = [446, 462, 478, 494].every((entry) => head[entry] === 0 || head[entry] === 0x80);
  return isPartitioned || hasAt(head, 54, 'FAT') || hasAt(head, 82, 'FAT') || hasAt(head, 3, 'EXFAT');
}

/** A writable image is just the disk: a partition map or a file system, with no wrapper. */
export const rawDisk: Format = {
  name: 'a disk image',
  usual: 'dmg',
  matches: ({ head, size }) =>
    size % 512 === 0 &&
    (hasAt(head, 1024, 'H+\0\x04') ||
      hasAt(head, 1024, 'HX\0\x05') ||
      (hasAt(head, 1024, 'BD') && hasAt(head, 1038, '\0\x03')) ||
      hasAt(head, 32, 'NXSB\0') ||
      hasAt(head, 512, 'EFI PART\0') ||
      (hasAt(head, 0, 'ER') && (hasAt(head, 512, 'PM\0\0') || hasAt(head, 2048, 'PM\0\0'))) ||
      hasBootRecord(head)),
};
