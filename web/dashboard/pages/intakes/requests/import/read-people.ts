import { parseAddressList } from '../../../../../../src/contract/intakes/addresses.ts';
import {
  LANGUAGES,
  type Language,
  languageName,
} from '../../../../../../src/contract/intakes/languages/index.ts';
import type { NewRecipient } from '../../../../../../src/contract/intakes/requests.ts';
import { MAX_PERSON_TEXT } from '../../../../../../src/contract/intakes/rules.ts';
import { type DateOrder, findDateOrder, readDue } from './read-due.ts';
import type { Role, Row, Table } from './read-table.ts';

export interface People {
  people: NewRecipient[];
  /** Why a row was left out, each with its line. */
  problems: string[];
  /** Rows with the address and reference of an earlier one. */
  repeated: number;
  /** Those who name one of these get the intake's language. */
  unknownLanguages: string[];
  /** A date that reads both ways. Until the order is given, `people` is not to be used. */
  ambiguousDate?: string;
}

/** Each language by its code, and by its name in each of the others. */
const LANGUAGE_NAMES = new Map(
  LANGUAGES.flatMap((language) => {
    const names = LANGUAGES.map(
      (other) => new Intl.DisplayNames(other, { type: 'language' }).of(language) ?? language,
    );
    return [language, languageName(language), ...names].map((name): [string, Language] => [
      name.toLowerCase(),
      language,
    ]);
  }),
);

function readLanguage(cell: string): Language | undefined {
  return LANGUAGE_NAMES.get(
    cell
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[-_ (.].*/, ''),
  );
}

/** Exports write these where they have no value. */
const NO_VALUE = /^(?:[-–—]|#?n\/a|null|NaN|NA|None|\\N)$/i;

export function readPeople({ roles, rows }: Table, givenOrder?: DateOrder): People {
  const cellOf = ({ cells }: Row, role: Role): string => {
    const cell = cells[roles.indexOf(role)] ?? '';
    // "Na" is a name.
    return NO_VALUE.test(cell) && cell !== 'Na' ? '' : cell;
  };
  const { order = givenOrder, ambiguous } = findDateOrder(rows.map((row) => cellOf(row, 'due')));
  const people = new Map<string, NewRecipient>();
  const unknownLanguages = new Set<string>();

  function read(row: Row): NewRecipient | string {
    const [typed, due, tongue, reference] = (['email', 'due', 'language', 'reference'] as const).map((role) =>
      cellOf(row, role),
    );
    if (!typed) return `“${row.cells.filter(Boolean).join(', ').slice(0, 80)}” has no email address.`;
    const {
      addresses: [email, second],
      invalid,
    } = parseAddressList(typed.slice(0, 1000));
    if (second) return `“${typed}” is more than one address. Give each a row.`;
    if (!email || invalid.length > 0) return `“${typed.slice(0, 80)}” is not an email address.`;
    const name = cellOf(row, 'name') || `${cellOf(row, 'first_name')} ${cellOf(row, 'last_name')}`.trim();
    if (Math.max(name.length, reference?.length ?? 0) > MAX_PERSON_TEXT)
      return `The name or reference of ${email} has more than ${MAX_PERSON_TEXT} characters.`;
    const dueAt = due ? readDue(due, order) : undefined;
    if (due && !dueAt) return `“${due.slice(0, 80)}” is not a date. Write it like 2030-03-31.`;
    const language = tongue ? readLanguage(tongue) : undefined;
    if (tongue && !language) unknownLanguages.add(tongue);
    return { email, name: name || undefined, reference: reference || undefined, language, dueAt };
  }

  const problems: string[] = [];
  for (const row of rows) {
    const person = read(row);
    if (typeof person === 'string') problems.push(`Line ${row.line}: ${person}`);
    else {
      const identity = `${person.email} ${person.reference}`;
      if (!people.has(identity)) people.set(identity, person);
    }
  }
  return {
    people: [...people.values()],
    problems,
    repeated: rows.length - problems.length - people.size,
    unknownLanguages: [...unknownLanguages],
    ambiguousDate: ambiguous,
  };
}
