import { invalid } from './errors.ts';
import {
  bareMediaType,
  extensionsOfType,
  fileTypeOf,
  GENERIC_TYPE,
  isGenericType,
  isKnown,
  isSupported,
  lastExtension,
} from './file-types.ts';

export const MAX_SEGMENT_LENGTH = 255;
export const MAX_PATH_LENGTH = 1024;
export const MAX_DEPTH = 32;

/** Controls, and the two overrides that reorder text so that `fdp.exe` reads as `exe.pdf`. */
const FORBIDDEN_CHARACTER = /[\p{Cc}\p{Cs}\u202d\u202e]/u;
const JPEG_SPELLINGS = ['jfif', 'jpe'];
/** In a project's `extraExtensions`, any name. */
export const ANY_EXTENSION = '*';

export interface FileName {
  folders: string[];
  name: string;
  /** The folders and the name, joined by `/`. */
  path: string;
  /** With `correctType`, this may not be how `name` ends. */
  extension: string;
}

export interface NameRules {
  extraExtensions?: readonly string[];
  /** Whether to mend a name that would be refused, with the help of the declared type. */
  correctType?: boolean;
  contentType?: string;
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

/** An entry of `extraExtensions`, from how people write one: `TIF`, `.tif` or `*.tif`. Undefined if it is none. */
export function normalizeExtension(typed: string): string | undefined {
  const extension = typed
    .trim()
    .toLowerCase()
    .replace(/^\*?\./, '');
  return /^(?:\*|[\p{L}\p{N}_+~-]{1,32})$/u.test(extension) ? extension : undefined;
}

/** Without the spaces and dots at its end, which Windows drops too. */
function trimEnd(name: string): string {
  let end = name.length;
  while (end > 0 && /[\s.]/.test(name.charAt(end - 1))) end--;
  return name.slice(0, end);
}

function isListed(extension: string, { extraExtensions = [] }: NameRules): boolean {
  return (
    isSupported(extension) || extraExtensions.includes(extension) || extraExtensions.includes(ANY_EXTENSION)
  );
}

/** The extension that `correctType` gives a name, before its bytes are seen. */
function correctedExtension(name: string, rules: NameRules): string | undefined {
  const own = lastExtension(trimEnd(name));
  if (JPEG_SPELLINGS.includes(own)) return 'jpg';
  if (own !== '' && isListed(own, rules)) return own;
  const declared = extensionsOfType(rules.contentType ?? '').find((extension) => isListed(extension, rules));
  return declared ?? (isListed(own, rules) ? own : undefined);
}

/** The extension under which a project takes a file of this name, or undefined if it does not. */
export function acceptedExtension(name: string, rules: NameRules): string | undefined {
  if (rules.correctType) return correctedExtension(name, rules);
  return isListed(lastExtension(name), rules) ? lastExtension(name) : undefined;
}

/** The name that `correctType` stores a file under. An extension that we know is replaced, and any other ending kept. */
export function correctedName(name: string, extension: string): string {
  const trimmed = trimEnd(name);
  const own = lastExtension(trimmed);
  if (own === extension) return trimmed;
  const stem = isKnown(own) || JPEG_SPELLINGS.includes(own) ? trimmed.slice(0, -own.length - 1) : trimmed;
  return `${[...stem].slice(0, MAX_SEGMENT_LENGTH - extension.length - 1).join('')}.${extension}`;
}

/** Why a name is refused, and what would pass. */
function extensionFault(name: string, rules: NameRules): string {
  const own = lastExtension(trimEnd(name));
  const corrected = correctedExtension(name, rules);
  const rename = corrected === undefined ? undefined : `Name it "${correctedName(name, corrected)}"`;
  if (rename && trimEnd(name) !== name) return `"${name}" ends with a space or a dot. ${rename}.`;
  if (own === '')
    return `"${name}" has no extension. ${rename ?? 'Add that of a supported file type, such as ".pdf"'}.`;
  if (JPEG_SPELLINGS.includes(own)) return `".${own}" is not a supported spelling of ".jpg". ${rename}.`;
  const otherwise = rename
    ? `${rename} if it is a .${corrected} file`
    : 'Convert the file or put it in a .zip';
  return `".${own}" is not a supported file type. ${otherwise}, or have "${own}" added to the project's extraExtensions.`;
}

export function parseFileName(sent: string, rules: NameRules = {}): FileName {
  const field = 'filename';
  // A drive letter means that a browser sent the file's place on its own disk.
  const fromDrive = /^[a-z]:[/\\]/i.test(sent);
  const baseStart = Math.max(sent.lastIndexOf('/'), sent.lastIndexOf('\\')) + 1;
  const folders = parsePath(fromDrive ? sent.slice(baseStart) : sent, field);
  const name = folders.pop();
  if (name === undefined || trimEnd(name) === '' || baseStart === sent.length) {
    throw invalid(field, 'The file has no name. Give one with an extension, such as "report.pdf".');
  }
  const extension = acceptedExtension(name, rules);
  if (extension === undefined) throw invalid(field, extensionFault(name, rules));
  return { folders, name, path: [...folders, name].join('/'), extension };
}

/** Any type will do for an extension that we do not know. */
export function checkDeclaredType(extension: string, contentType: string): void {
  const { mime, aliases } = fileTypeOf(extension);
  const declared = isGenericType(contentType) ? GENERIC_TYPE : bareMediaType(contentType);
  if (isKnown(extension) && declared !== mime && !aliases.includes(declared)) {
    throw invalid(
      'contentType',
      `The content type ${JSON.stringify(contentType.slice(0, 255))} does not match ".${extension}". Declare it as "${mime}".`,
    );
  }
}
