// Decides whether bytes are text. Every byte string is valid Latin-1, so decoding proves nothing:
// what sets text apart is how few control codes it has. Random bytes have one in ten.
import { isAscii, isUtf8 } from 'node:buffer';
import type { ContentSample } from './content-sample.ts';
import { hasAt, startsWith, type Test } from './format.ts';

/** How much of each end is read. */
const WINDOW = 8192;

/** All but bell, backspace, white space, the shifts of ISO 2022, DOS's end of file, and escape. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const CONTROLS = /[\0-\x06\x10-\x19\x1c-\x1f]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const ANY_CONTROL = /[\0-\x08\x0b\x0e-\x19\x1c-\x1f\x7f]/g;

const COMMON = String.raw`[\w \t\r\n,.;:"'()/=-]`;

/** Characters typical of a group of older encodings, and the share of a text that they must make up. */
const LEGACY_SHAPES: [RegExp, number][] = [
  [/[ -~\t\r\n]/g, 0.82], // Markup and code
  [new RegExp(COMMON, 'g'), 0.62], // Latin alphabets
  [/[a-z ,.\r\n\x9a\x9c-\x9f\xb1\xb3\xb6\xb9\xbc\xbf\xe0-\xfe]/g, 0.85], // Central European
  [/[\d ,\r\n]|[\x81-\xfe][\x40-\xfe]/g, 0.98], // GBK
  [new RegExp(`${COMMON}|[\xc0-\xff]`, 'g'), 0.88], // Cyrillic, Greek, Hebrew, Arabic
  [new RegExp(`${COMMON}|[\x80-\xaf\xe0-\xf1]`, 'g'), 0.92], // DOS code pages
  [new RegExp(`${COMMON}|[\xa1-\xfe]{2,}`, 'g'), 0.92], // GB 2312, EUC, Thai
  [new RegExp(`${COMMON}|[\x81-\x9f\xe0-\xea][\x40-\xfc]|[\xa6-\xdf]{3,}`, 'g'), 0.9], // Shift-JIS
  [new RegExp(`${COMMON}|[\xa1-\xc6][\x40-\x7e\xa1-\xfe]`, 'g'), 0.92], // Big5
];

function share(text: string, pattern: RegExp): number {
  return text.length === 0 ? 0 : 1 - text.replace(pattern, '').length / text.length;
}

/** UTF-8, allowing for a character cut at either edge of a window. */
function isUtf8Window(bytes: Buffer): boolean {
  if (bytes.length < WINDOW) return isUtf8(bytes);
  const boundary = (from: number): number => {
    let at = from;
    while (at < from + 3 && ((bytes[at] ?? 0) & 0xc0) === 0x80) at++;
    return at;
  };
  return isUtf8(bytes.subarray(boundary(0), boundary(bytes.length - 4)));
}

function isLegacyText(text: string): boolean {
  if (text.length >= 256) return share(text, CONTROLS) <= 0.01;
  // So few random bytes may well lack control codes, so these must also look like some script.
  if (text.search(ANY_CONTROL) >= 0) return share(text, CONTROLS) <= 0.02 && share(text, /[ -~\r\n]/g) > 0.85;
  if (text.length < 16 || text.length >= 128) return true;
  const allowance = text.length >= 64 ? 0.15 : 0;
  return LEGACY_SHAPES.some(([typical, least]) => share(text, typical) >= least - allowance);
}

function windows({ head, tail, size }: ContentSample): Buffer[] {
  return size <= WINDOW ? [head] : [head.subarray(0, WINDOW), tail.subarray(-WINDOW)];
}

/** ASCII or UTF-8 with nothing odd in it: nearly all text. */
export const isCleanText: Test = (sample) =>
  windows(sample).every((bytes) => isUtf8Window(bytes) && bytes.toString('latin1').search(CONTROLS) < 0);

/** UTF-8 that would be misread as an older encoding. What lies between the ends of a long text is unseen, so it may be. */
export const needsUtf8Label: Test = ({ head, tail, size }) =>
  [head, tail].every((end) => !end.includes(0) && isUtf8Window(end)) &&
  (size > head.length || !isAscii(head));

/** Text in any encoding that has no zero bytes. Exports that part fields with a control code count. */
export const isByteText: Test = (sample) =>
  windows(sample).every((bytes) => {
    if (bytes.includes(0)) return false;
    const text = bytes.toString('latin1');
    return isUtf8Window(bytes) ? share(text, CONTROLS) <= 0.34 : isLegacyText(text);
  });

/** An older encoding with control codes here and there, as the colours of a chat log or the empty fields of an export. */
export const isTextWithControls: Test = (sample) =>
  windows(sample).every((bytes) => {
    const text = bytes.toString('latin1');
    const bare = text.replace(CONTROLS, '');
    if (bare.length < 0.85 * text.length || !/[\r\n]/.test(bare) || text.slice(0, 4).includes('\0'))
      return false;
    // Few random bytes have the shape of some script by chance, but they are never this plain.
    if (text.length < 256) return share(bare, /[ -~\t\r\n]/g) >= 0.9;
    return LEGACY_SHAPES.some(([typical, least]) => share(bare, typical) >= Math.max(least, 0.85));
  });

/** For signatures made of letters, with which a text may begin by chance. */
export function startsWithWord(...signatures: string[]): Test {
  const starts = startsWith(...signatures);
  return (sample) => starts(sample) && !isByteText(sample);
}

/** Lines with holes, as a crash or a rotation leaves in a log, or with UTF-16 appended by PowerShell. */
export const isTextWithZeros: Test = ({ head, tail, size }) => {
  const ends = (size > head.length ? [head, tail] : [head]).map((bytes) => bytes.toString('latin1'));
  const parts = ends.map((end) => end.replace(/\0{8,}/g, ''));
  return (
    parts.some((part) => /[\r\n]/.test(part)) &&
    parts.every((part) => {
      if (part.slice(0, 32).search(ANY_CONTROL) < 0 && isLegacyText(part)) return true;
      const bare = part.replaceAll('\0', '');
      return share(bare, CONTROLS) <= 0.002 && isUtf8Window(Buffer.from(bare, 'latin1'));
    })
  );
};

const NOT_CHARACTERS = /[\p{Cs}\p{Co}\p{Cn}]/gu;
const ALPHABETIC = /[\t-\u0fff]/g;
const EAST_ASIAN = /[\t-~\u2010-\u203b\u3000-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff9f]/g;

function isWideString(text: string | undefined): boolean {
  if (text === undefined) return false;
  const content = text.replace(/(?<!\0)\0+$/, '');
  if (content.slice(0, 8).includes('\0')) return false;
  if (share(content, CONTROLS) > 0.02 || share(content, NOT_CHARACTERS) > 0.04) return false;
  if (content.startsWith('\ufeff') || share(content, ALPHABETIC) >= 0.5) return true;
  return share(content, EAST_ASIAN) >= 0.97 && /[\n ,\u3001-\u30ff\uff0c]/.test(content);
}

function decodeUtf32(bytes: Buffer): string | undefined {
  const points: number[] = [];
  for (let at = 0; at < bytes.length; at += 4) {
    const point = bytes.readUInt32LE(at);
    if (point > 0x10ffff) return undefined;
    points.push(point);
  }
  return String.fromCodePoint(...points);
}

/** UTF-16 or UTF-32, in either byte order, with or without a byte order mark. */
export const isWideText: Test = ({ head }) => {
  const units = (width: number): Buffer =>
    Buffer.from(head.subarray(0, Math.min(WINDOW, head.length - (head.length % width))));
  if (hasAt(head, 0, '\0\0\0\0')) return false;
  return (
    isWideString(units(2).toString('utf16le')) ||
    isWideString(units(2).swap16().toString('utf16le')) ||
    isWideString(decodeUtf32(units(4))) ||
    isWideString(decodeUtf32(units(4).swap32()))
  );
};
