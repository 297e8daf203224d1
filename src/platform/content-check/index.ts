import { type Extension, FILE_TYPES } from '../../contract/file-types.ts';
import { ACCEPTED_FORMATS, SIGNED_FORMATS } from './accepted-formats.ts';
import type { ContentSample } from './content-sample.ts';
import { describeMismatch } from './describe-mismatch.ts';
import { programKind } from './programs.ts';
import { needsUtf8Label } from './text-encodings.ts';

export { type ContentSample, SAMPLE_BYTES } from './content-sample.ts';

/**
 * Asks whether these bytes can be a file with this extension. Resolves to undefined if so, and otherwise
 * to a sentence that says what the file is and what to do.
 */
export async function checkContent(sample: ContentSample, extension: Extension): Promise<string | undefined> {
  const program = programKind(sample.head);
  if (program) {
    return `This file is a compiled program, ${program}, not a .${extension} file. Programs are not accepted under any name.`;
  }

  const accepted = ACCEPTED_FORMATS[extension];
  if (accepted.some((format) => format.matches(sample))) return undefined;

  const actual = SIGNED_FORMATS.find((format) => format.matches(sample));
  if (!actual && accepted.some((format) => format.resembles?.(sample))) return undefined;
  return describeMismatch(sample, extension, actual);
}

/** The charset to serve a file with. Browsers show plain text themselves, and do not guess that it is UTF-8. */
export function charsetOf(sample: ContentSample, extension: Extension): string | null {
  return FILE_TYPES[extension].mime === 'text/plain' && needsUtf8Label(sample) ? 'utf-8' : null;
}
