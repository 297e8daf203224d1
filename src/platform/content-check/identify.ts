/** Says what a file is, for when that may not be what its name says. */
import { type Extension, extensionOf, FILE_TYPES, fileTypeOf } from '../../contract/file-types.ts';
import { ACCEPTED_FORMATS, SIGNED_FORMATS } from './accepted-formats.ts';
import type { ContentSample } from './content-sample.ts';
import type { Format } from './format.ts';
import { text } from './formats/documents.ts';

export interface Identity {
  /** With its article, as in "This file is a PNG image". */
  name: string;
  /** The supported extension to give it. */
  extension?: Extension;
  /** What to do, where neither a new name nor converting it would help. */
  advice?: string;
}

export function signedFormat(sample: ContentSample): Format | undefined {
  return SIGNED_FORMATS.find((format) => format.matches(sample));
}

/** `claimed` is the extension that the file came with, which decides between the sound and the film of one container. */
export async function identify(sample: ContentSample, claimed: string): Promise<Identity> {
  if (sample.size === 0) return { name: 'empty', advice: 'Check the original and upload it again.' };
  const format = signedFormat(sample);
  if (!format && text.resembles?.(sample)) {
    const start = sample.head.toString('latin1', 0, 1024);
    if (/^\s*<(?:!doctype html|html)/i.test(start))
      return { name: 'a web page (HTML text)', advice: 'If it came from a download, download it again.' };
    return /<svg[\s>]/.test(start)
      ? { name: 'an SVG image', extension: 'svg' }
      : { name: text.name, extension: 'txt' };
  }

  const guess = await guessType(sample.head);
  const guessed = guess && extensionOf(`.${guess.ext}`);
  if (format) {
    // The guess tells the members of a family apart: a .docx from any other ZIP.
    const member = guessed && ACCEPTED_FORMATS[guessed].includes(format) ? guessed : format.usual;
    const extension = kindredExtension(format, member, claimed) ?? member;
    return {
      name: extension === format.usual ? format.name : `${format.name} (${extension?.toUpperCase()})`,
      extension,
    };
  }
  if (guess && !guessed) return { name: `in ${guess.ext.toUpperCase()} format (${guess.mime})` };
  return {
    name: 'unrecognized binary data',
    advice: 'It may be damaged or encrypted: check that it opens, and upload it again.',
  };
}

/** Recorders put sound in the containers of film, whose first bytes do not say which they hold. */
function kindredExtension(
  format: Format,
  member: Extension | undefined,
  claimed: string,
): Extension | undefined {
  if (!member || FILE_TYPES[member].category !== 'video' || fileTypeOf(claimed).category !== 'audio')
    return undefined;
  return (['m4a', 'weba'] as const).find((extension) => ACCEPTED_FORMATS[extension].includes(format));
}

async function guessType(head: Buffer): Promise<{ ext: string; mime: string } | undefined> {
  const { fileTypeFromBuffer } = await import('file-type');
  // It throws on some files that are cut short, as a sample is. The answer then does without it.
  return fileTypeFromBuffer(head).catch(() => undefined);
}
