// The archives that the built-in scanner knows and cannot open, and the gap that each leaves.
import { hasAt, startsWith } from '../../content-check/format.ts';
import {
  appleDiskImage,
  bzip2,
  opticalDisc,
  rar,
  sevenZip,
  xz,
} from '../../content-check/formats/archives.ts';
import { COMPOUND_FILE_SIGNATURE } from '../../content-check/programs.ts';
import type { ScanGap } from '../scanner.ts';
import { PatternSearch } from './pattern-search.ts';
import { isMacroFreeFormat } from './rules.ts';
import type { ScanBudget } from './scan-budget.ts';
import type { Sink } from './unpacking.ts';

const OTHER_SIGNATURES = {
  zstandard: '\x28\xb5\x2f\xfd',
  lz4: '\x04\x22\x4d\x18',
  lzip: 'LZIP\x01',
  compress: '\x1f\x9d\x90',
  cabinet: 'MSCF\0\0\0\0',
  ar: '!<arch>\n',
  rpm: '\xed\xab\xee\xdb',
  xar: 'xar!\0\x1c',
  wim: 'MSWIM\0\0\0',
  vhd: 'conectix\0',
  vhdx: 'vhdxfile',
};
const OTHER_FORMATS = [
  ...[rar, sevenZip, opticalDisc, appleDiskImage].map(({ matches }) => matches),
  startsWith(...Object.values(OTHER_SIGNATURES)),
];
/** These have no signature at their start, or a weak one. */
const OTHER_NAMES = /(?:^|\/)(?!\._)[^/]*\.(?:iso|dmg|cpio|arj|lzh|lha|lzma|br)$/i;

const BZIP2_STREAMS = [...'123456789'].map((level) => Buffer.from(`BZh${level}1AY&SY`));
/** The stream in which Office keeps a document that has a password. */
const ENCRYPTED_PACKAGE = Buffer.from('EncryptedPackage\0', 'utf16le');

/** Notes `gap` if one of the patterns comes after the file's first byte. */
function gapWhenFound(patterns: Buffer[], gap: ScanGap, budget: ScanBudget): Sink {
  const searches = patterns.map((pattern) => new PatternSearch(pattern));
  let start = 1;
  return {
    async write(chunk) {
      if (searches.some((search) => search.finds(chunk.subarray(start)))) budget.noteGap(gap);
      start = 0;
    },
    end: async () => {},
    close() {},
  };
}

/** Notes the gap if the file is such an archive. Gives a sink if the rest of its bytes have more to tell. */
export function closedArchive(head: Buffer, name: string, budget: ScanBudget): Sink | undefined {
  const sample = { head, tail: head.subarray(0, 0), size: head.length };
  if (isMacroFreeFormat(name) && hasAt(head, 0, COMPOUND_FILE_SIGNATURE))
    return gapWhenFound([ENCRYPTED_PACKAGE], 'encrypted', budget);
  if (bzip2.matches(sample)) {
    budget.noteGap('compression');
    // ClamAV reads only the first of several streams, which is how parallel compressors write.
    return gapWhenFound(BZIP2_STREAMS, 'format', budget);
  }
  if (xz.matches(sample)) budget.noteGap('compression');
  else if (OTHER_FORMATS.some((matches) => matches(sample)) || OTHER_NAMES.test(name.slice(-300)))
    budget.noteGap('format');
  return undefined;
}
