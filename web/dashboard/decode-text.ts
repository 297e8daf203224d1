import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';

/** The encodings that text files come in: the detector's name for each, and the browser's. */
const ENCODINGS: Record<string, string> = {
  'utf-8': 'utf-8',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  'utf-16': 'utf-16',
  'utf-8-sig': 'utf-8',
  cp932: 'shift_jis',
  euc_jis_2004: 'euc-jp',
  gb18030: 'gb18030',
  big5hkscs: 'big5',
  cp949: 'euc-kr',
  cp874: 'windows-874',
  ...Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((last) => [`cp125${last}`, `windows-125${last}`])),
};

export async function decodeText(bytes: Uint8Array): Promise<string> {
  // Its language models are large, so it loads with the first text that is read.
  const { chardet } = await import('jschardet');
  const { encoding } = chardet.detect(bytes, {
    includeEncodings: Object.keys(ENCODINGS),
    compatNames: false,
  });
  return legacyHookDecode(bytes, ENCODINGS[String(encoding)]);
}
