import { decodeExtended, parse } from 'content-disposition';
import { decodeWords } from 'postal-mime';

export interface Disposition {
  name: string | undefined;
  filename: string | undefined;
}

/** Reads the `Content-Disposition` of a form's part or of a reply. `sent` has one character for each byte. */
export function readDisposition(sent: string): Disposition {
  // A header does not name its charset, which is what RFC 1428 calls `unknown-8bit`.
  const disposition = decodeWords(`=?unknown-8bit?B?${btoa(sent)}?=`);
  // Browsers write a quote as %22, and other clients as \".
  const { parameters } = parse(disposition.replace(/\\"(?!\s*$)/g, '%22'), { multipart: true });
  return {
    name: parameters.name,
    filename:
      decodeExtended(parameters['filename*'] ?? '') ?? (decodeWords(parameters.filename ?? '') || undefined),
  };
}
