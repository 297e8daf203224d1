import { randomBytes } from 'node:crypto';

export const MIB = 1024 * 1024;
export const MOVIE_TYPE = 'video/mp4';

/** The boxes that open an MP4 of this size. */
export function movieHead(size: number): Buffer {
  const head = Buffer.from('\0\0\0\x18ftypisom\0\0\0\0isommp42\0\0\0\0mdat', 'latin1');
  head.writeUInt32BE(size - 24, 24);
  return head;
}

/** Incompressible, like real media, and a valid container, so that every check runs on it. */
export function movie(size: number): Buffer {
  const bytes = randomBytes(size);
  movieHead(size).copy(bytes);
  return bytes;
}

export const LARGE = movie(50 * MIB);
export const SMALL = movie(64 * 1024);
