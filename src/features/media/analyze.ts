import { type FileInfo, hasPicture, mediaKindOf } from '../../contract/images.ts';
import { UnavailableError } from '../../platform/failures.ts';
import type { Services } from '../../platform/services.ts';
import { NoPictureError } from './decoder/protocol.ts';
import { decode, type Source } from './pool/decode.ts';

export interface Analysis {
  info: FileInfo;
  /** False if something is missing that another try may find, as after a time-out. */
  isFinal: boolean;
}

async function learn(
  services: Services,
  source: Source,
  name: 'describe' | 'locate' | 'thumbhash',
): Promise<Analysis> {
  try {
    return await decode(services, source, { name }, async ({ info = {} }) => ({ info, isFinal: true }));
  } catch (error) {
    if (!(error instanceof NoPictureError)) throw error;
    return { info: {}, isFinal: error.isLasting };
  }
}

/** Whether a photo or video says where it was taken. It decodes nothing. */
export async function hasLocation(services: Services, source: Source): Promise<boolean> {
  const isVideo = mediaKindOf(source.extension) === 'video';
  const { info, isFinal } = await learn(services, source, isVideo ? 'describe' : 'locate');
  if (!isFinal) throw new UnavailableError('A file could not be checked for a location just now.');
  return info.hasLocation ?? false;
}

/** As much as can be learnt: an image that is too large to decode still has its size and `hasLocation`. */
export async function analyze(services: Services, source: Source): Promise<Analysis> {
  if (mediaKindOf(source.extension) === undefined) return { info: {}, isFinal: true };
  const header = await learn(services, source, 'describe');
  if (header.info.width === undefined || !canDraw(services, source.extension)) return header;
  const { info, isFinal } = await learn(services, source, 'thumbhash');
  return { info: { ...header.info, ...info }, isFinal };
}

export function canDraw({ settings }: Services, extension: string): boolean {
  return hasPicture(extension, { posters: settings.ffmpeg !== undefined });
}
