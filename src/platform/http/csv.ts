import { Readable } from 'node:stream';
import { create as contentDisposition } from 'content-disposition';
import type { FastifyReply } from 'fastify';

export type CsvRow = readonly (string | number | null)[];

/** Excel reads a file without it in the system's legacy encoding. */
const BYTE_ORDER_MARK = '\ufeff';

/** Where a formula can start. Where the list separator is a semicolon, that is also in the middle of our cell. */
const FORMULA_START = /(?<=^|[;\t\r\n])(?=(?:[^\S\t\r\n]|")*[=+\-@＝＋－＠])/g;

function toCell(value: CsvRow[number]): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = value.replace(FORMULA_START, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One RFC 4180 record, in which an apostrophe keeps a spreadsheet from running text as a formula. */
export function csvLine(row: CsvRow): string {
  return `${row.map(toCell).join(',')}\r\n`;
}

/** Streams the rows, headings first, as a download. */
export function sendCsv(
  reply: FastifyReply,
  filename: string,
  rows: Iterable<CsvRow> | AsyncIterable<CsvRow>,
): FastifyReply {
  async function* lines(): AsyncGenerator<string> {
    yield BYTE_ORDER_MARK;
    for await (const row of rows) yield csvLine(row);
  }
  return reply
    .type('text/csv; charset=utf-8')
    .header('content-disposition', contentDisposition(filename))
    .send(Readable.from(lines(), { objectMode: false }));
}
