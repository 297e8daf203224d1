import { mediaKindOf } from '../../../contract/images.ts';
import { openImage } from './images.ts';
import { checkPage, type Picture } from './picture.ts';
import type { Input } from './protocol.ts';

/** The libraries for documents and videos are large, so they load on first use. */
export async function openPicture(input: Input, page = 1): Promise<Picture> {
  const kind = mediaKindOf(input.extension);
  if (kind === 'pdf') return (await import('./pdf.ts')).openPdf(input, page);
  const picture = await (kind === 'video'
    ? (await import('./recordings.ts')).openVideo(input)
    : openImage(input, page));
  checkPage(page, picture.pages ?? 1);
  return picture;
}
