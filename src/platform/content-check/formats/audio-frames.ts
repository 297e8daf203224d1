// MP3 and AAC streams have no signature, only frames that each begin with a dozen set bits. One such
// header turns up in random bytes all the time; several, each where the last one said, do not.
import { hasAt } from '../format.ts';

/** The length of the frame at an offset, or 0 if no frame starts there. */
export type FrameLength = (bytes: Buffer, at: number) => number;

/** Kilobits a second, by the header's index, for layers I, II and III. */
const MPEG1_RATES = [
  [0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448],
  [0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
  [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
];
const MPEG2_RATES = [
  [0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256],
  [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
  [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
];
const SAMPLE_RATES = [44100, 48000, 32000];
const LONGEST_FREE_FRAME = 5760;

export const mpegFrame: FrameLength = (bytes, at) => {
  if (at + 4 > bytes.length || bytes.readUInt16BE(at) < 0xffe0) return 0;
  const header = bytes.readUInt32BE(at);
  const version = (header >> 19) & 3;
  const layer = 4 - ((header >> 17) & 3);
  const bitRate = (version === 3 ? MPEG1_RATES : MPEG2_RATES)[layer - 1]?.[(header >> 12) & 15];
  const baseRate = SAMPLE_RATES[(header >> 10) & 3];
  if (version === 1 || bitRate === undefined || baseRate === undefined) return 0;
  if (bitRate === 0) return layer === 3 ? freeFrameLength(bytes, at) : 0;
  const bitsPerSample = (bitRate * 1000) / (baseRate / (version === 3 ? 1 : version === 2 ? 2 : 4));
  const padding = (header >> 9) & 1;
  if (layer === 1) return (Math.floor(12 * bitsPerSample + 1e-9) + padding) * 4;
  return Math.floor((layer === 3 && version !== 3 ? 72 : 144) * bitsPerSample + 1e-9) + padding;
};

/** Without layer I and free format, whose headers look like the small negative numbers in any binary table. */
export const commonMpegFrame: FrameLength = (bytes, at) =>
  ((bytes[at + 1] ?? 0) & 6) === 6 || (bytes[at + 2] ?? 0) < 0x10 ? 0 : mpegFrame(bytes, at);

/** A "free format" header states no bit rate, so its frame runs to the next header like it. */
function freeFrameLength(bytes: Buffer, at: number): number {
  const following = bytes.subarray(at, at + LONGEST_FREE_FRAME);
  const distances = [0, 2].map((padding) =>
    following.indexOf(Buffer.of(0xff, following[1] ?? 0, ((following[2] ?? 0) & 0xfd) | padding), 24),
  );
  const found = distances.filter((distance) => distance > 0);
  return found.length > 0 ? Math.min(...found) : 0;
}

export const adtsFrame: FrameLength = (bytes, at) => {
  if (at + 7 > bytes.length || (bytes.readUInt16BE(at) & 0xfff6) !== 0xfff0) return 0;
  const length = (bytes.readUIntBE(at + 3, 3) >> 5) & 0x1fff;
  return length >= 7 && ((bytes.readUInt8(at + 2) >> 2) & 15) < 13 ? length : 0;
};

export const latmFrame: FrameLength = (bytes, at) => {
  if (at + 3 > bytes.length || bytes.readUInt16BE(at) >> 5 !== 0x2b7) return 0;
  return (bytes.readUInt16BE(at + 1) & 0x1fff) + 3;
};

function countFrames(bytes: Buffer, start: number, frame: FrameLength): { count: number; end: number } {
  let end = start;
  let count = 0;
  for (; count < 5; count++) {
    const length = frame(bytes, end);
    if (length === 0) break;
    end += length;
  }
  return { count, end };
}

/** Three frames in a row, or fewer if they are all that the file holds. */
export function startsWithFrames(bytes: Buffer, frame: FrameLength): boolean {
  const { count, end } = countFrames(bytes, 0, frame);
  if (count >= 3 || (count === 2 && end >= bytes.length)) return true;
  return count > 0 && (end === bytes.length || hasAt(bytes, end, 'TAG'));
}

/** Five frames in a row anywhere: a recorded broadcast begins in mid-frame. */
export function containsFrames(bytes: Buffer, frame: FrameLength): boolean {
  let tries = 0;
  for (let at = bytes.indexOf(0xff); at >= 0 && tries < 1024; at = bytes.indexOf(0xff, at + 1), tries++) {
    if (countFrames(bytes, at, frame).count === 5) return true;
  }
  return false;
}
