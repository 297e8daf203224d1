import type { Extension } from '../../contract/file-types.ts';
import type { ContentSample } from './content-sample.ts';

export type Test = (sample: ContentSample) => boolean;

/** A family of files that share one container or signature. */
export interface Format {
  /** With its article, as in "This file is a PNG image". */
  name: string;
  /** The extension to suggest for such a file, when a supported one fits. */
  usual?: Extension;
  /** True on firm evidence, such as a signature in its place. */
  matches: Test;
  /**
   * True on weaker evidence, such as a signature after leading junk. It counts only when no format
   * `matches`, so that a tar whose first member is a PDF is not taken for a PDF.
   */
  resembles?: Test;
}

/** Whether `signature`, one character a byte, stands at `offset`. */
export function hasAt(bytes: Buffer, offset: number, signature: string): boolean {
  if (offset < 0 || offset + signature.length > bytes.length) return false;
  for (let index = 0; index < signature.length; index++) {
    if (bytes[offset + index] !== signature.charCodeAt(index)) return false;
  }
  return true;
}

export function startsWith(...signatures: string[]): Test {
  return ({ head }) => signatures.some((signature) => hasAt(head, 0, signature));
}

/** The offset of the first byte from `start` on that is not zero, or the length if there is none. */
export function skipZeros(bytes: Buffer, start = 0): number {
  if (bytes[start] !== 0) return start;
  const found = bytes.toString('latin1', start).search(/[^\0]/);
  return found < 0 ? bytes.length : start + found;
}
