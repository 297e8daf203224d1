import { type Format, hasAt, skipZeros, startsWith, type Test } from '../format.ts';
import { isByteText } from '../text-encodings.ts';

/** RIFF, its big-endian twin, and the two 64-bit forms. */
const hasRiffHeader = startsWith('RIFF', 'RIFX', 'RF64', 'BW64');

export function isRiff(...forms: string[]): Test {
  return (sample) =>
    hasRiffHeader(sample) && forms.some((form) => hasAt(sample.head, 8, form)) && !isByteText(sample);
}

export const avi: Format = { name: 'an AVI video', usual: 'avi', matches: isRiff('AVI ', 'AVIX') };

export const matroska: Format = {
  name: 'a Matroska or WebM file',
  usual: 'mkv',
  matches: startsWith('\x1a\x45\xdf\xa3'),
};

const IMAGE_BRANDS = /^(?:mif[1-3]|msf1|miaf|hei[cxms]|hev[cxms]|avi[fso])$/;

function brands(head: Buffer): string[] {
  if (!hasAt(head, 4, 'ftyp') || !hasAt(head, 0, '\0\0')) return [];
  return head.toString('latin1', 8, Math.min(head.readUInt32BE(0), 256)).match(/.{4}/gs) ?? [];
}

export const isoImage: Format = {
  name: 'a HEIF or AVIF image',
  usual: 'heic',
  matches: ({ head }) => brands(head).some((brand) => IMAGE_BRANDS.test(brand)),
};

/** QuickTime files older than `ftyp`, and streaming segments, begin with one of these. */
const FIRST_BOXES = ['moov', 'mdat', 'wide', 'free', 'skip', 'junk', 'pnot', 'uuid', 'styp', 'sidx', 'moof'];

export const isoMovie: Format = {
  name: 'an MP4 or QuickTime file',
  usual: 'mp4',
  matches: (sample) => {
    const { head, size } = sample;
    if (hasAt(head, 4, 'ftyp')) return head[0] === 0 && !IMAGE_BRANDS.test(head.toString('latin1', 8, 12));
    return (
      FIRST_BOXES.some((box) => hasAt(head, 4, box)) && head.readUInt32BE(0) <= size && !isByteText(sample)
    );
  },
};

/** A pack, a video sequence, an MPEG-4 visual sequence or a video packet. */
const START_CODES = ['\x01\xba', '\x01\xb3', '\x01\xb0', '\x01\xe0'];
const isVideoCd = isRiff('CDXA');

export const mpegProgram: Format = {
  name: 'an MPEG video',
  usual: 'mpg',
  matches: (sample) => {
    const code = skipZeros(sample.head);
    return (code >= 2 && START_CODES.some((start) => hasAt(sample.head, code, start))) || isVideoCd(sample);
  },
  // A recording cut from a longer one begins in the middle of a pack.
  resembles: ({ head }) => head.toString('latin1').split('\0\0\x01\xba', 4).length > 3,
};

const SYNC = 0x47;
/** Plain, with Blu-ray's time code, and with the error correction of DVB or ATSC. */
const PACKET_SIZES = [188, 192, 204, 208];

function hasPackets(head: Buffer, start: number, least: number): boolean {
  return PACKET_SIZES.some((packetSize) => {
    let count = 0;
    for (let at = start; at + 3 < head.length && count < 8; at += packetSize, count++) {
      // The last two bits tested say what the packet carries, and are never both zero.
      if (head[at] !== SYNC || ((head[at + 3] ?? 0) & 0x30) === 0) return false;
    }
    return count >= least;
  });
}

export const mpegTransport: Format = {
  name: 'an MPEG transport stream',
  usual: 'ts',
  matches: (sample) => {
    const { head, size } = sample;
    const least = size % 188 === 0 && hasAt(head, 0, 'G@') ? 1 : 3;
    return (hasPackets(head, 0, least) || hasPackets(head, 4, 3)) && !isByteText(sample);
  },
  resembles: (sample) => {
    const { head } = sample;
    for (let at = head.indexOf(SYNC); at >= 0; at = head.indexOf(SYNC, at + 1)) {
      if (hasPackets(head, at, 8)) return !isByteText(sample);
    }
    return false;
  },
};
