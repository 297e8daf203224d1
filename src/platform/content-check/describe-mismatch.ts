import { type Extension, extensionOf } from '../../contract/file-types.ts';
import { ACCEPTED_FORMATS } from './accepted-formats.ts';
import type { ContentSample } from './content-sample.ts';
import type { Format } from './format.ts';
import { text } from './formats/documents.ts';

/** Says what a refused file is and what to do about it. `format` is what its signature shows, if anything. */
export async function describeMismatch(
  sample: ContentSample,
  extension: Extension,
  format: Format | undefined,
): Promise<string> {
  const opening = (name: string): string => `This file is ${name}, not a .${extension} file.`;
  const rename = (usual: string): string => `Name it .${usual} and upload it again.`;
  const convert = `Save or export it as .${extension} and upload it again.`;

  if (sample.size === 0) return `${opening('empty')} Check the original and upload it again.`;
  if (!format && text.resembles?.(sample)) {
    const isPage = /^\s*<(?:!doctype html|html)/i.test(sample.head.toString('latin1', 0, 256));
    return isPage
      ? `${opening('a web page (HTML text)')} If it came from a download, download it again.`
      : `${opening(text.name)} ${rename('txt')}`;
  }

  const guess = await guessType(sample.head);
  const supported = guess && extensionOf(`.${guess.ext}`);
  if (format) {
    // The guess tells the members of a family apart: a .docx from any other ZIP.
    const usual = supported && ACCEPTED_FORMATS[supported].includes(format) ? supported : format.usual;
    const name = usual === format.usual ? format.name : `${format.name} (${usual?.toUpperCase()})`;
    return `${opening(name)} ${usual ? rename(usual) : convert}`;
  }
  if (guess && !supported)
    return `${opening(`in ${guess.ext.toUpperCase()} format (${guess.mime})`)} ${convert}`;
  return `${opening('unrecognized binary data')} It may be damaged or encrypted: check that it opens, and upload it again.`;
}

async function guessType(head: Buffer): Promise<{ ext: string; mime: string } | undefined> {
  const { fileTypeFromBuffer } = await import('file-type');
  // It throws on some files that are cut short, as a sample is. The message then does without it.
  return fileTypeFromBuffer(head).catch(() => undefined);
}
