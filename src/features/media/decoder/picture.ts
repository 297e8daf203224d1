/** A file's picture as far as its header tells, whichever library can draw it. */
import sharp, { type Sharp, type SharpOptions } from 'sharp';
import { type Input, MIB, NoPictureError } from './protocol.ts';

export interface Size {
  width: number;
  height: number;
}

/** Its size is as displayed. */
export interface Picture extends Size {
  hasAlpha: boolean;
  /** Of a document. */
  pages?: number;
  /** Of an animation. */
  frames?: number;
  /** For what has no pixels of its own: the scale to draw it at when no size is asked for. */
  usualScale?: number;
  /** Whether turning it upright needs the whole result in memory. */
  isTurned?: boolean;
  /** The bytes that decoding takes, when the result needs the picture at this size. */
  memory(drawn: Size): number;
  /** Upright, and at least of this size. `all` asks for every frame or page. */
  load(drawn: Size, all: boolean): Promise<Sharp>;
}

/** Node, libvips and the watchdog, with room for small things. */
const PROCESS_BYTES = 110 * MIB;

export class NeedsMemory extends Error {
  readonly bytes: number;

  constructor(subject: string, bytes: number) {
    super(subject);
    this.bytes = bytes;
  }
}

/** Throws unless the process's share has room for this many bytes. */
export function checkRoom({ memory }: Input, bytes: number, subject: string): void {
  if (PROCESS_BYTES + bytes > memory) throw new NeedsMemory(subject, PROCESS_BYTES + bytes);
}

/** For a file that is read whole, and maybe copied. */
export function checkRoomForFile(input: Input, copies: number): void {
  checkRoom(input, input.size * copies, `A file of ${Math.ceil(input.size / MIB)} MiB`);
}

export function checkPage(page: number, pages: number): void {
  if (page <= pages) return;
  throw new NoPictureError(`It has ${pages} ${pages === 1 ? 'page' : 'pages'}, so there is no page ${page}.`);
}

export function pixelsOf({ width, height }: Size): number {
  return width * height;
}

sharp.cache(false);
// The pool runs a process for each core.
sharp.concurrency(1);
// libvips picks a decoder by the bytes, whatever the name says. An SVG from a buffer has no address, so
// librsvg loads nothing that it refers to.
sharp.block({ operation: ['VipsForeignLoad'] });
sharp.unblock({
  operation: [
    ...['Jpeg', 'Png', 'Webp', 'Nsgif', 'Heif', 'Tiff'].map((format) => `VipsForeignLoad${format}File`),
    ...['Png', 'Heif', 'Svg'].map((format) => `VipsForeignLoad${format}Buffer`),
  ],
});

/** As a browser does, it shows what there is of a damaged image. The pool's limits stand in for sharp's own. */
export function read(source: string | Uint8Array | Uint8ClampedArray, options: SharpOptions = {}): Sharp {
  return sharp(source, {
    failOn: 'none',
    limitInputPixels: false,
    unlimited: true,
    autoOrient: true,
    ...options,
  });
}

export function fromRgba({ data, width, height }: Size & { data: Uint8Array | Uint8ClampedArray }): Sharp {
  return read(data, { raw: { width, height, channels: 4 } });
}
