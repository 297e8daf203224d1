import { type Format, hasAt, startsWith, type Test } from '../format.ts';
import { COMPOUND_FILE_SIGNATURE } from '../programs.ts';
import {
  isByteText,
  isCleanText,
  isTextWithControls,
  isTextWithZeros,
  isWideText,
  startsWithWord,
} from '../text-encodings.ts';

/** A PDF may be written wholly in ASCII, and is still not a text file. */
const isWholePdf: Test = ({ head, tail }) => hasAt(head, 0, '%PDF-') && tail.subarray(-32).includes('%%EOF');

const hasPdfHeader = startsWithWord('%PDF-');

export const text: Format = {
  name: 'plain text',
  usual: 'txt',
  matches: (sample) => isCleanText(sample) && !isWholePdf(sample),
  resembles: (sample) =>
    isByteText(sample) || isWideText(sample) || isTextWithZeros(sample) || isTextWithControls(sample),
};

export const pdf: Format = {
  name: 'a PDF document',
  usual: 'pdf',
  matches: (sample) => isWholePdf(sample) || hasPdfHeader(sample),
  // Readers look for the header in the first kilobyte.
  resembles: ({ head }) => {
    const header = head.subarray(0, 1024 + 8).indexOf('%PDF-');
    return (
      header === 0 || (header > 0 && /\d\s+\d+\s+obj/.test(head.toString('latin1', header, header + 4096)))
    );
  },
};

/** Pictures in RTF may be raw bytes, so it is not always text. */
export const rtf: Format = { name: 'an RTF document', usual: 'rtf', matches: startsWith('{\\rtf') };

/** These tools write binary columns unescaped. */
export const mysqlDump: Format = {
  name: 'an SQL dump',
  usual: 'sql',
  matches: startsWith('-- MySQL dump', '-- MariaDB dump', '/*M!999999', '/*!999999', '/*!40101 SET'),
};

export const compoundFile: Format = {
  name: 'an older or password-protected Office document (.doc, .xls or .ppt)',
  matches: startsWith(COMPOUND_FILE_SIGNATURE),
};

/** Word for Windows 1 and 2, for DOS and for the Macintosh came before compound files. */
export const earlyWord: Format = {
  name: 'a Word document',
  usual: 'doc',
  matches: startsWith('\x9b\xa5\x21\0', '\xdb\xa5\x2d\0', '\x31\xbe\0\0', '\xfe\x37\0\x1c', '\xfe\x37\0\x23'),
};

/** A bare BIFF stream, which report generators still write. It opens with a short BOF record. */
export const earlyExcel: Format = {
  name: 'an Excel worksheet',
  usual: 'xls',
  matches: ({ head }) =>
    head.length >= 8 &&
    [0x0009, 0x0209, 0x0409, 0x0809].includes(head.readUInt16LE(0)) &&
    head.readUInt16LE(2) >= 4 &&
    head.readUInt16LE(2) <= 20 &&
    [0x05, 0x10, 0x20, 0x40, 0x100].includes(head.readUInt16LE(6)),
};

export const parquet: Format = {
  name: 'a Parquet file',
  usual: 'parquet',
  matches: (sample) =>
    ['PAR1', 'PARE'].some(
      (magic) => hasAt(sample.head, 0, magic) && hasAt(sample.tail, sample.tail.length - 4, magic),
    ) && !isByteText(sample),
};

export const sqlite: Format = { name: 'an SQLite database', matches: startsWith('SQLite format 3\0') };
