/**
 * The forms of a file's or folder's name that are searched and sorted. They are stored, because the two databases
 * share no collation but code point order. A change to either form needs a migration that writes them again.
 */
import { type RawBuilder, type SqlBool, sql } from 'kysely';
import type { Executor } from './database.ts';

export interface NameKeys {
  search_name: string;
  sort_name: string;
}

/** In code units of up to three bytes. Both go into one index entry, which in PostgreSQL holds about 2,700 bytes. */
const MAX_SEARCH_LENGTH = 510;
const MAX_SORT_LENGTH = 240;

/** Accents, Hebrew and Arabic vowel points, and invisible characters. Other marks, such as Japanese ones, make letters. */
const IGNORED = /[\u0300-\u036f]|[\u05b0-\u05bd]|[\u064b-\u0652]|\p{Default_Ignorable_Code_Point}/gu;

/** What people type for the letters that Unicode does not split into a plain one and an accent. */
const PLAIN_SPELLINGS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  đ: 'd',
  ł: 'l',
  ı: 'i',
  ς: 'σ',
  '’': "'",
};
const RESPELLED = new RegExp(`[${Object.keys(PLAIN_SPELLINGS).join('')}]`, 'g');

function withoutCaseOrAccents(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(IGNORED, '')
    .replace(RESPELLED, (letter) => PLAIN_SPELLINGS[letter] ?? letter)
    .normalize('NFC');
}

export function nameKeys(name: string): NameKeys {
  const plain = withoutCaseOrAccents(name);
  const sortable = plain
    // With its length in front, a number sorts by its value.
    .replace(/0*(\d+)/g, (_, digits: string) => String(digits.length).padStart(3, '0') + digits)
    // Before every other character, so that "plan.pdf" comes before "plan 2.pdf".
    .replaceAll('.', '\x01');
  return {
    search_name: plain.slice(0, MAX_SEARCH_LENGTH).toWellFormed(),
    sort_name: sortable.slice(0, MAX_SORT_LENGTH).toWellFormed(),
  };
}

/** No character of `text` is a wildcard. */
export function nameContains({ kind }: Executor, text: string): RawBuilder<SqlBool> {
  return sql`${sql.raw(kind === 'sqlite' ? 'instr' : 'strpos')}(search_name, ${nameKeys(text).search_name}) > 0`;
}
