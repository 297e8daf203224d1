import { unescape as percentDecode } from 'node:querystring';
import { acceptedExtension, MAX_SEGMENT_LENGTH, type NameRules } from '../../../contract/file-names.ts';

const FALLBACK = 'download';
/** When a name is too long, this much of its end is kept, for the extension. */
const KEPT_END = 16;

/** Another server's name for a file, as one that we can store: it never makes folders. Empty if nothing is left. */
function storableName(sent: string): string {
  const lastSegment = sent.split(/[/\\]/).at(-1) ?? '';
  const letters = [...lastSegment.replace(/[\p{Cc}\p{Cs}\u202d\u202e]/gu, '').trim()];
  letters.splice(MAX_SEGMENT_LENGTH - KEPT_END, letters.length - MAX_SEGMENT_LENGTH);
  return letters.some((letter) => /[^\s.]/.test(letter)) ? letters.join('') : '';
}

/** The last part of the path, without a parameter such as `;jsessionid=…`. */
export function nameInUrl({ pathname }: URL): string {
  const segment = pathname.split('/').findLast(Boolean) ?? '';
  return storableName(percentDecode(segment.replace(/;\w+=.*/, ''))) || FALLBACK;
}

/** The name that the server offers, or else that of the last URL, unless only the first has a usable extension. */
export function remoteName(offered: string | undefined, last: URL, first: URL, rules: NameRules): string {
  const inUrls = [nameInUrl(last), nameInUrl(first)];
  const usable = inUrls.find((name) => name.includes('.') && acceptedExtension(name, rules) !== undefined);
  return storableName(offered ?? '') || (usable ?? nameInUrl(last));
}
