/** Audio and video: what their headers say, and a video's poster. */
import { execFile } from 'node:child_process';
import { open } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import mediaInfoFactory, { isTrackType, type VideoTrack } from 'mediainfo.js';
import type { FileInfo } from '../../../contract/images.ts';
import { isOutage } from '../../../platform/failures.ts';
import { lazy } from '../../../platform/lazy.ts';
import { builtFile } from '../../../platform/package-root.ts';
import { fromRgba, type Picture, pixelsOf, type Size } from './picture.ts';
import { type Input, MIB, NoPictureError } from './protocol.ts';

/** ffmpeg picks a reader by the bytes. These hold their own streams, where a playlist would name other files. */
const CONTAINERS = 'mov,matroska,avi,ogg,mpeg,mpegts,mpegvideo';
/** Many videos fade in from black. */
const POSTER_AT_SECONDS = 1;
const FFMPEG_BYTES = 60 * MIB;
/** A decoder keeps up to 17 frames for reference, at one and a half bytes a pixel or more. */
const FFMPEG_BYTES_A_PIXEL = 40;

const loadMediaInfo = lazy(() =>
  mediaInfoFactory({ locateFile: (name) => fileURLToPath(builtFile(`server/${name}`)) }),
);

function displayedSize({ Width, Height, PixelAspectRatio, Rotation }: VideoTrack): Size | undefined {
  if (!Width || !Height) return undefined;
  const width = Math.max(1, Math.round(Width * (PixelAspectRatio || 1)));
  return Math.abs(Number(Rotation)) % 180 === 90
    ? { width: Height, height: width }
    : { width, height: Height };
}

export async function describeRecording({ path, size }: Input): Promise<FileInfo> {
  const mediaInfo = await loadMediaInfo();
  const file = await open(path);
  const readAt = async (length: number, position: number): Promise<Uint8Array> => {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  };
  const tracks = (await mediaInfo.analyzeData(size, readAt).finally(() => file.close())).media?.track ?? [];
  const general = tracks.find((track) => isTrackType(track, 'General'));
  const video = tracks.find((track) => isTrackType(track, 'Video'));
  // Android writes the first, and Apple a tag of its own.
  const hasLocation =
    general?.Recorded_Location !== undefined ||
    Object.keys(general?.extra ?? {}).some((tag) => /iso6709|^(?:xyz|loci|location)$/i.test(tag));
  return {
    ...(video && { ...displayedSize(video), hasLocation }),
    durationSeconds: tracks.map((track) => ('Duration' in track ? Number(track.Duration) : 0)).find(Boolean),
  };
}

/** The frame as RGBA, or nothing if there is none at that time. */
async function frameAt(input: Input, seconds: number, stored: Size, drawn: Size): Promise<Buffer> {
  const options = [
    '-nostdin -loglevel error -threads 1 -filter_threads 1',
    `-timelimit ${input.seconds} -protocol_whitelist file -format_whitelist ${CONTAINERS}`,
    // The watchdog cannot see ffmpeg's memory, so it may decode nothing much larger than the header promised.
    `-max_pixels ${Math.ceil(pixelsOf(stored) * 1.5) + MIB} -ss ${seconds} -i`,
  ].flatMap((line) => line.split(' '));
  const output = `-map 0:V:0 -frames:v 1 -vf scale=${drawn.width}:${drawn.height} -f rawvideo -pix_fmt rgba -`;
  try {
    const { stdout } = await promisify(execFile)(
      input.ffmpeg ?? '',
      [...options, `file:${input.path}`, ...output.split(' ')],
      { encoding: 'buffer', maxBuffer: pixelsOf(drawn) * 4 + MIB, windowsHide: true },
    );
    return stdout;
  } catch (error) {
    if (isOutage(error)) throw error;
    if ('syscall' in (error as Error))
      throw new NoPictureError('The program that STOWAGE_FFMPEG names cannot be started.', {
        isLasting: false,
      });
    return Buffer.alloc(0);
  }
}

export async function openVideo(input: Input): Promise<Picture> {
  const { width, height, durationSeconds = 0 } = await describeRecording(input);
  if (width === undefined || height === undefined)
    throw new NoPictureError('It has no video track of a known size.');
  const stored = { width, height };
  return {
    ...stored,
    hasAlpha: false,
    memory: (drawn) => FFMPEG_BYTES + pixelsOf(stored) * FFMPEG_BYTES_A_PIXEL + pixelsOf(drawn) * 12,
    async load(drawn) {
      for (const seconds of durationSeconds > 2 * POSTER_AT_SECONDS ? [POSTER_AT_SECONDS, 0] : [0]) {
        const data = await frameAt(input, seconds, stored, drawn);
        if (data.length === pixelsOf(drawn) * 4) return fromRgba({ data, ...drawn }).removeAlpha();
      }
      throw new NoPictureError('ffmpeg can decode no frame of it.');
    },
  };
}
