import { invalid } from './errors.ts';
import { bareMediaType, type Extension, extensionOf, FILE_TYPES } from './file-types.ts';

export const MAX_SEGMENT_LENGTH = 255;
export const MAX_PATH_LENGTH = 1024;
export const MAX_DEPTH = 32;

/** Controls, and the marks that reorder text so that `fdp.exe` reads as `exe.pdf`. */
const FORBIDDEN_CHARACTER = /[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/u;

export interface FileName {
  folders: string[];
  name: string;
  /** The folders and the name, joined by `/`. */
  path: string;
  extension: Extension;
}

/** Counted in characters, of which an emoji is one, although it takes two code units. */
function isLongerThan(text: string, limit: number): boolean {
  return text.length > limit && (text.length > 2 * limit || [...text].length > limit);
}

/** Splits a path into its segments, or throws a validation error about `field`. An empty path has none. */
export function parsePath(sent: string, field: string): string[] {
  const forbidden = FORBIDDEN_CHARACTER.exec(sent)?.[0].charCodeAt(0);
  if (forbidden !== undefined) {
    const code = forbidden.toString(16).toUpperCase().padStart(4, '0');
    throw invalid(field, `The name holds a control or text-direction character (U+${code}). Remove it.`);
  }
  const segments = sent.split(/[/\\]/).filter(Boolean);
  if (segments.some((segment) => segment === '.' || segment === '..')) {
    throw invalid(field, 'A path may not have "." or ".." as a segment. Remove it.');
  }
  if (segments.some((segment) => isLongerThan(segment, MAX_SEGMENT_LENGTH))) {
    throw invalid(
      field,
      `A file or folder name may have at most ${MAX_SEGMENT_LENGTH} characters. Shorten it.`,
    );
  }
  if (segments.length > MAX_DEPTH) {
    throw invalid(field, `A path may be at most ${MAX_DEPTH} levels deep. Use fewer folders.`);
  }
  if (isLongerThan(segments.join('/'), MAX_PATH_LENGTH)) {
    throw invalid(field, 'A path may have at most 1,024 characters. Shorten it.');
  }
  return segments;
}

export function parseFileName(sent: string, field = 'filename'): FileName {
  // A drive letter means that a browser sent the file's place on its own disk.
  const fromDrive = /^[a-z]:[/\\]/i.test(sent);
  const baseStart = Math.max(sent.lastIndexOf('/'), sent.lastIndexOf('\\')) + 1;
  const folders = parsePath(fromDrive ? sent.slice(baseStart) : sent, field);
  const name = folders.pop();
  if (name === undefined || baseStart === sent.length) {
    throw invalid(field, 'The file has no name. Give one with an extension, such as "report.pdf".');
  }
  const extension = extensionOf(name);
  if (extension === undefined) {
    const dot = name.lastIndexOf('.');
    throw invalid(
      field,
      dot < 0
        ? `"${name}" has no extension. Add that of a supported file type, such as ".pdf".`
        : `"${name.slice(dot)}" is not a supported file type. Convert the file, or put it in a .zip.`,
    );
  }
  return { folders, name, path: [...folders, name].join('/'), extension };
}

export function checkDeclaredType(extension: Extension, contentType: string): void {
  const { mime, aliases } = FILE_TYPES[extension];
  const declared = bareMediaType(contentType);
  if (declared !== mime && !aliases.includes(declared)) {
    throw invalid(
      'contentType',
      `The content type ${JSON.stringify(contentType.slice(0, 255))} does not match ".${extension}". Declare it as "${mime}".`,
    );
  }
}
