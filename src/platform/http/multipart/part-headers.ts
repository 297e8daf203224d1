import { isUtf8 } from 'node:buffer';

export interface PartHeaders {
  name: string | undefined;
  filename: string | undefined;
  contentType: string | undefined;
}

/**
 * Browsers send a backslash as it is and other clients use it to escape a quote, so a quote ends a value only
 * where a parameter can end, and a backslash counts as an escape only before a quote.
 */
const PARAMETER = /;\s*([\w*-]+)\s*=\s*(?:"((?:\\"(?!\s*$)|[^"])*)"(?=\s*(?:;|$))|([^;]*))/g;

export function headerParameters(header: string): Map<string, string> {
  const parameters = new Map<string, string>();
  for (const [, name = '', quoted, bare = ''] of header.matchAll(PARAMETER)) {
    parameters.set(name.toLowerCase(), quoted?.replaceAll('\\"', '"') ?? bare.trim());
  }
  return parameters;
}

/** Header text arrives a byte to a character. It is UTF-8, unless an old client sent Latin-1. */
function decodeBytes(latin1: string): string {
  const bytes = Buffer.from(latin1, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : latin1;
}

function filenameOf(parameters: Map<string, string>): string | undefined {
  const extended = /^[\w-]+'[^']*'(.*)$/.exec(parameters.get('filename*') ?? '')?.[1];
  if (extended !== undefined) {
    return decodeBytes(
      extended.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
    );
  }
  const plain = parameters.get('filename');
  // HTML forms and curl escape these three characters and no others, so any other `%` is itself.
  return plain && decodeBytes(plain).replace(/%(?:22|0D|0A)/g, decodeURIComponent);
}

export function readPartHeaders(raw: Record<string, string[] | undefined>): PartHeaders {
  const parameters = headerParameters(raw['content-disposition']?.[0] ?? '');
  return {
    name: parameters.get('name'),
    filename: filenameOf(parameters),
    contentType: raw['content-type']?.[0]?.trim() || undefined,
  };
}
