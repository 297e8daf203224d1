import { FILE_TYPES, fileTypeOf, isKnown } from '../../contract/file-types.ts';
import { ACCEPTED_FORMATS } from './accepted-formats.ts';
import type { ContentSample } from './content-sample.ts';
import { zip } from './formats/archives.ts';
import { isoImage } from './formats/containers.ts';
import { identify, signedFormat } from './identify.ts';
import { programKind } from './programs.ts';
import { needsUtf8Label } from './text-encodings.ts';

export { type ContentSample, SAMPLE_BYTES } from './content-sample.ts';

/** Any bytes can be a file whose extension we do not know. */
function canBe(sample: ContentSample, extension: string): boolean {
  if (!isKnown(extension)) return true;
  const accepted = ACCEPTED_FORMATS[extension];
  if (accepted.some((format) => format.matches(sample))) return true;
  return !signedFormat(sample) && accepted.some((format) => format.resembles?.(sample));
}

/**
 * Asks whether these bytes can be a file with this extension. Resolves to undefined if so, and otherwise
 * to a sentence that says what the file is and what to do.
 */
export async function checkContent(sample: ContentSample, extension: string): Promise<string | undefined> {
  const program = programKind(sample.head);
  if (program) {
    const claim = isKnown(extension) ? `, not a .${extension} file` : '';
    return `This file is a compiled program, ${program}${claim}. Programs are not accepted under any name.`;
  }
  if (canBe(sample, extension)) return undefined;
  const actual = await identify(sample, extension);
  const remedy = actual.extension ? `Name it .${actual.extension}` : `Save or export it as .${extension}`;
  return `This file is ${actual.name}, not a .${extension} file. ${actual.advice ?? `${remedy} and upload it again.`}`;
}

/** For `correctType`: the extension of the bytes if they are another type of the same category, or else the given one. */
export async function correctExtension(sample: ContentSample, extension: string): Promise<string> {
  const passes = canBe(sample, extension);
  // In these two families the check lets members stand for each other, although they open in different programs.
  if (!isKnown(extension) || (passes && !isoImage.matches(sample) && !zip.matches(sample))) return extension;
  const actual = (await identify(sample, extension)).extension;
  const claimed = fileTypeOf(extension);
  if (actual === undefined || FILE_TYPES[actual].category !== claimed.category) return extension;
  return passes && [claimed.mime, ...claimed.aliases].includes(FILE_TYPES[actual].mime) ? extension : actual;
}

/** The charset to serve a file with. Browsers show plain text themselves, and do not guess that it is UTF-8. */
export function charsetOf(sample: ContentSample, extension: string): string | null {
  return fileTypeOf(extension).mime === 'text/plain' && needsUtf8Label(sample) ? 'utf-8' : null;
}
