import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect } from 'vitest';
import { type Client, send } from './client.ts';
import { scratchDirectory } from './stack.ts';

export const COLOURS = {
  red: [200, 60, 40],
  green: [60, 170, 80],
  blue: [50, 80, 200],
  white: [255, 255, 255],
};
/** The corners of `quarters`, row by row. */
export const UPRIGHT = ['red', 'green', 'blue', 'white'];

/** A picture with another colour in each corner, which shows how it was turned or cropped. */
export function quarters(width = 400, height = 200) {
  const colours = Object.values(COLOURS);
  const pixels = Buffer.alloc(width * height * 3);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++)
      pixels.set(colours[(y < height / 2 ? 0 : 2) + (x < width / 2 ? 0 : 1)], (y * width + x) * 3);
  return sharp(pixels, { raw: { width, height, channels: 3 } });
}

/** What an image is, and the colour near each corner: by name, if it is within `tolerance` of one. */
export async function inspect(bytes: Buffer, tolerance = 8) {
  const header = await sharp(bytes).metadata();
  const data = await sharp(bytes, { ignoreIcc: true }).flatten({ background: '#fff' }).raw().toBuffer();
  const at = (x: number, y: number) => {
    const start = (Math.floor(y * header.height) * header.width + Math.floor(x * header.width)) * 3;
    const pixel = [...data.subarray(start, start + 3)];
    const isNear = (colour: number[]) => colour.every((value, n) => Math.abs(value - pixel[n]) <= tolerance);
    return Object.entries(COLOURS).find(([, colour]) => isNear(colour))?.[0] ?? String(pixel);
  };
  return { ...header, corners: [at(0.1, 0.1), at(0.9, 0.1), at(0.1, 0.9), at(0.9, 0.9)] };
}

export async function pictureAt(url: string, accept = '*/*') {
  const reply = await send(url, { headers: { accept } });
  expect(reply.status, reply.body?.message).toBe(200);
  return { ...(await inspect(reply.bytes)), headers: reply.headers, bytes: reply.bytes };
}

export async function accessUrl(
  client: Client,
  { fileId }: { fileId: string },
  query: string,
): Promise<string> {
  const { status, body } = await client.get(`/files/${fileId}/access?${query}`);
  expect(status, body.message).toBe(200);
  return body.access.url;
}

/** Runs a program that reads `in.jpg`, if there is one, and gives the file that its last argument names. */
export function madeBy(command: string, input?: Buffer) {
  const [program, ...args] = command.split(' ');
  const cwd = scratchDirectory();
  if (input) writeFileSync(join(cwd, 'in.jpg'), input);
  execFileSync(program, args, { cwd, stdio: 'pipe' });
  return readFileSync(join(cwd, args.at(-1) as string));
}

export function asHeic(jpeg: Buffer) {
  return madeBy('heif-enc -q 90 in.jpg -o out.heic', jpeg);
}
