/** Makes an upload of a `Response` that the application has fetched. */
import { contentTypeOf } from '../content-type.ts';
import { unreadable } from './file-system.ts';
import type { UploadOptions } from './options.ts';
import { lastSegment, type UploadInput } from './source.ts';

/** By shape, since undici and node-fetch have classes of their own. */
export function isResponse(input: unknown): input is Response {
  return 'bodyUsed' in Object(input) && 'ok' in Object(input);
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The sender's name for it, which never makes folders. */
function nameOfResponse({ headers, url }: Response): string {
  const disposition = headers.get('content-disposition') ?? '';
  const encoded = /(?:^|;)\s*filename\*\s*=\s*"?utf-8'[^']*'([^";]+)/i.exec(disposition)?.[1];
  const [, quoted, bare] =
    /(?:^|;)\s*filename\s*=\s*(?:"((?:\\.|[^"\\])*)"|([^;]*))/i.exec(disposition) ?? [];
  const names = [
    percentDecoded(encoded ?? ''),
    quoted?.replaceAll('\\"', '"') ?? bare ?? '',
    percentDecoded(url && new URL(url).pathname.replace(/\/$/, '')),
  ];
  return names.map((name) => lastSegment(name).trim()).find((name) => /[^.]/.test(name)) ?? 'download';
}

/** Its body, and the options with what its headers add. A name that the caller did not choose is corrected. */
export function fromResponse(response: Response, options: UploadOptions): [UploadInput, UploadOptions] {
  const { ok, status, body, bodyUsed, headers } = response;
  if (!ok) throw unreadable(`the response has the status ${status}`);
  if (bodyUsed) throw unreadable("the response's body has been read already");
  if (!body) throw unreadable('the response has no body');
  const { filename = nameOfResponse(response), correctType = options.filename === undefined } = options;
  const contentType =
    options.contentType ?? contentTypeOf(filename) ?? headers.get('content-type') ?? undefined;
  return [body, { ...options, filename, contentType, correctType }];
}
