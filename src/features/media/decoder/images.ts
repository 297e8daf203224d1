/** Opens each kind of image. The factors of memory are bytes a pixel, as measured on the costliest of each kind. */
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { crc32, deflateSync } from 'node:zlib';
import { decode as decodeBmp } from 'bmp-ts';
import decodeIco from 'decode-ico';
import type { Metadata } from 'sharp';
import { errorCode } from '../../../platform/failures.ts';
import { checkPage, checkRoomForFile, fromRgba, type Picture, pixelsOf, read, type Size } from './picture.ts';
import { type Input, MIB, NoPictureError } from './protocol.ts';

/** How many rows libvips holds while it streams an image. */
const ROWS_IN_FLIGHT = 700;
const PNG_HEADER_BYTES = 33;

export function openImage(input: Input, page: number): Promise<Picture> {
  switch (input.extension) {
    case 'svg':
      return openSvg(input);
    case 'bmp':
      return openBmp(input);
    case 'ico':
      return openIco(input);
    case 'avif':
    case 'heic':
    case 'heif':
      return openHeif(input);
    default:
      return openWithSharp(input.path, page);
  }
}

function decodingMemory(header: Metadata, drawn: Size): number {
  const { format, width, height, channels, isProgressive, chromaSubsampling } = header;
  const pixelBytes = channels * (header.depth === 'uchar' ? 1 : 2);
  // JPEG and WebP shrink while they decode, and SVG is drawn at the size that is needed.
  const shrunk = Math.min(1, 4 * Math.sqrt(pixelsOf(drawn) / pixelsOf(header)));
  const streaming = (rowPixels: number): number => rowPixels * pixelBytes * Math.min(height, ROWS_IN_FLIGHT);
  switch (format) {
    case 'jpeg': {
      const coefficients = channels * (chromaSubsampling?.startsWith('4:2:0') ? 1 : 2);
      return streaming(width * shrunk) + (isProgressive ? width * height * coefficients : 0);
    }
    case 'webp':
      return width * height * shrunk ** 2 * 8;
    case 'gif':
      return width * height * ((header.pages ?? 1) > 1 ? 9 : 5);
    case 'heif':
      return width * height * (pixelBytes > 4 ? 26 : 18);
    case 'svg':
      return pixelsOf(drawn) * 8;
    default:
      return streaming(width) + (isProgressive ? width * height * pixelBytes : 0);
  }
}

async function openWithSharp(source: string | Uint8Array, page = 1): Promise<Picture> {
  const first = await read(source).metadata();
  const { format, pages = 1 } = first;
  if (format === 'tiff') checkPage(page, pages);
  const onPage = format === 'tiff' ? { page: page - 1 } : {};
  const header = page > 1 ? await read(source, onPage).metadata() : first;
  const isTurned = (header.orientation ?? 1) > 1;
  return {
    ...header.autoOrient,
    hasAlpha: header.hasAlpha,
    isTurned,
    pages: format === 'tiff' ? pages : undefined,
    // sharp cannot turn an animation.
    frames: (format === 'gif' || format === 'webp') && !isTurned ? pages : undefined,
    memory: (drawn) => decodingMemory(header, drawn),
    load: async (_drawn, all) => read(source, all ? { pages: -1 } : onPage),
  };
}

function readWhole(input: Input, copies = 1): Promise<Buffer> {
  checkRoomForFile(input, copies);
  return readFile(input.path);
}

async function openSvg(input: Input): Promise<Picture> {
  return openWithSharp(await readWhole(input, 4)).catch((error: Error) => {
    if (!error.message.includes('bad dimensions')) throw error;
    throw new NoPictureError('This SVG has no size, and draws nothing.');
  });
}

async function openBmp(input: Input): Promise<Picture> {
  const bytes = await readWhole(input);
  const size = { width: bytes.readInt32LE(18), height: Math.abs(bytes.readInt32LE(22)) };
  if (bytes.readUInt32LE(14) < 40)
    throw new NoPictureError('It is an OS/2 bitmap, which has no decoder here.');
  return {
    ...size,
    hasAlpha: bytes.readUInt16LE(28) === 32,
    memory: () => input.size + pixelsOf(size) * 4 + size.width * 4 * ROWS_IN_FLIGHT,
    async load() {
      const { data } = decodeBmp(bytes, { toRGBA: true, maxResolutionInMP: Number.POSITIVE_INFINITY });
      // Most bitmaps leave the fourth byte at zero, which then means opaque.
      let alpha = 3;
      while (data[alpha] === 0) alpha += 4;
      if (alpha >= data.length) for (let at = 3; at < data.length; at += 4) data[at] = 255;
      return fromRgba({ data, ...size });
    },
  };
}

async function openIco(input: Input): Promise<Picture> {
  const icons = decodeIco(await readWhole(input));
  const [best] = icons.sort((left, right) => right.width - left.width || right.bpp - left.bpp);
  if (best === undefined) throw new NoPictureError('This icon file holds no image.');
  if (best.type === 'png') return openWithSharp(best.data);
  const { width, height } = best;
  return { width, height, hasAlpha: true, memory: () => 0, load: async () => fromRgba(best) };
}

async function openHeif(input: Input): Promise<Picture> {
  const bytes = await readWhole(input, 2);
  // libvips turns away the brand of an animated AVIF, although most also hold their first frame as a still image.
  const isSequence = bytes.toString('latin1', 8, 12) === 'avis';
  if (isSequence) bytes.write('avif', 8, 'latin1');
  const header = await read(bytes)
    .metadata()
    .catch((error: unknown) => {
      throw isSequence ? new NoPictureError('It is an animated AVIF that holds no still image.') : error;
    });
  return header.compression === 'hevc' ? openHevc(bytes, header) : openWithSharp(bytes);
}

type HeicDecoder = { all(source: { buffer: Buffer }): Promise<HeicImages> };
type HeicImages = { decode(): Promise<Size & { data: Uint8ClampedArray }> }[] & { dispose(): void };

/** It is LGPL and its codec is patented, so it is installed beside the bundle, and an operator may leave it out. */
function loadHeicDecoder(): HeicDecoder {
  try {
    return createRequire(import.meta.url)('heic-decode');
  } catch (error) {
    if (errorCode(error) !== 'MODULE_NOT_FOUND') throw error;
    const sentence = 'HEIC needs the optional package heic-decode, which this server was installed without.';
    throw new NoPictureError(sentence, { isLasting: false });
  }
}

function openHevc(bytes: Buffer, { width, height, hasAlpha, icc, pagePrimary = 0 }: Metadata): Picture {
  return {
    width,
    height,
    hasAlpha,
    memory: () => 30 * MIB + width * height * 13,
    async load(drawn) {
      const images = await loadHeicDecoder().all({ buffer: bytes });
      const primary = images[pagePrimary];
      if (primary === undefined) throw new NoPictureError('This HEIF file holds no image.');
      const image = fromRgba(await primary.decode().finally(images.dispose));
      if (!hasAlpha) image.removeAlpha();
      if (icc === undefined) return image;
      // Phones write Display P3. sharp takes no profile with raw pixels, so they pass through a PNG that has it.
      const png = await image
        .resize({ ...drawn, fit: 'fill' })
        .png({ compressionLevel: 0 })
        .toBuffer();
      return read(
        Buffer.concat([png.subarray(0, PNG_HEADER_BYTES), profileChunk(icc), png.subarray(PNG_HEADER_BYTES)]),
      );
    },
  };
}

function profileChunk(profile: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from('iCCPicc\0\0', 'latin1'), deflateSync(profile)]);
  const chunk = Buffer.alloc(body.length + 8);
  chunk.writeUInt32BE(body.length - 4);
  body.copy(chunk, 4);
  chunk.writeUInt32BE(crc32(body), body.length + 4);
  return chunk;
}
