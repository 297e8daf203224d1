/** Finds the table in a pasted list or a CSV file, and guesses what its columns hold. */
import Papa from 'papaparse';
import { parseAddressList } from '../../../../../../src/contract/intakes/addresses.ts';

export type Role =
  'email' | 'name' | 'first_name' | 'last_name' | 'reference' | 'language' | 'due' | 'ignored';

export interface Row {
  /** In the text, from 1. */
  line: number;
  cells: string[];
}

export interface Table {
  /** Empty if there are none. */
  headings: string[];
  roles: Role[];
  rows: Row[];
}

/** Against a heading in lower case, with its letters alone and no accents. The first that matches counts. */
const HEADINGS: [Role, RegExp][] = [
  ['email', /mail|correo|courriel|بريد/],
  ['due', /^due|duedate|deadline|frist|fallig|echeance|limite|vencim|scadenza|prazo|vervaldatum|استحقاق/],
  ['first_name', /^(first|given|fore)name$|^(first|vorname|prenom|voornaam|primeironome|الاسمالاول)$/],
  [
    'last_name',
    /^(last|family|sur)name$|^(last|nachname|familienname|nomdefamille|apellidos?|cognome|achternaam|sobrenome|apelido)$/,
  ],
  ['language', /^(preferred)?(lang|language|locale|sprache|langue|idioma|lingua|taal|اللغة)$/],
  [
    'reference',
    /^(ref|refno|id|reference|referen\w+|riferimento|aktenzeichen|kenmerk|المرجع)$|^(client|customer|account|case|matter|employee|kunden|mandanten|personal|klant)(id|no|nr|number|nummer|ref|reference|code)$/,
  ],
  [
    'name',
    /^(full|display|client|customer|contact|kunden)?name$|^(nom|nombre|nome|naam)(complet|completo)?$|^(client|customer|contact|person|kunde|mandant|الاسم)$/,
  ],
];

/** In order of preference. */
const DELIMITERS = ['\t', ';', ',', '|'];
const NAMED_ADDRESS = /(?:"([^"]*)"|([^<>"@;]*?))\s*<([^<>]*@[^<>]*)>/g;

function roleOf(heading: string): Role {
  if (heading.includes('@')) return 'ignored';
  const letters = heading
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\(.*\)|\[.*\]|\P{L}/gu, '');
  return HEADINGS.find(([, pattern]) => pattern.test(letters))?.[0] ?? 'ignored';
}

/** Without what keeps a spreadsheet from changing a value: `="007"`, or an apostrophe in front. */
function plain(cell: string): string {
  return cell
    .normalize('NFC')
    .replace(/[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]/g, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/^=?"([^"]*)"$/, '$1')
    .replace(/^'(?=[\d=+@-])/, '');
}

function rowsOf(text: string, delimiter: string): Row[] {
  let line = 1;
  // A quote counts only right after the delimiter, where people also type a space.
  const tight = text.replace(
    new RegExp(`([${delimiter}]) +(?="[^"\\n]*" *(?:[${delimiter}]|$))`, 'gm'),
    '$1',
  );
  const split = (part: string): Papa.ParseResult<string[]> =>
    Papa.parse<string[]>(part, { delimiter, newline: '\n' });
  const whole = split(tight);
  // A stray quote would make one cell of all the rows after it, so then each line is read by itself.
  const data =
    whole.errors.length === 0
      ? whole.data
      : tight.split('\n').map((part) => {
          const {
            data: [cells = []],
            errors,
          } = split(part);
          return errors.length === 0 ? cells : part.split(delimiter);
        });
  return data.flatMap((cells) => {
    const row = { line, cells: cells.map(plain) };
    line += cells.join('').split('\n').length;
    return row.cells.some(Boolean) ? [row] : [];
  });
}

function looksLikeAddress(cell = ''): boolean {
  return /^[^\s,;|]+@[^\s,;|]+$|^[^<@]*<[^<>]+@[^<>]+>$/.test(cell);
}

/** The column with the most addresses. */
function addressColumn(rows: Row[]): { at: number; count: number } {
  const counts = new Map<number, number>();
  for (const { cells } of rows)
    for (const [at, cell] of cells.entries())
      if (looksLikeAddress(cell)) counts.set(at, (counts.get(at) ?? 0) + 1);
  const [at = 0, count = 0] = [...counts].sort(([a, inA], [b, inB]) => inB - inA || a - b)[0] ?? [];
  return { at, count };
}

/** Addresses one after another, with or without the names of a mail program. */
function asList(text: string): Table {
  const rows = text.split('\n').flatMap((source, at) => {
    const names = new Map(
      [...source.matchAll(NAMED_ADDRESS)].map(([, quoted, bare, address = '']) => [
        parseAddressList(address).addresses[0],
        // What stands before an unquoted name is the end of the entry before it.
        plain(quoted ?? bare?.replace(/^[^\s,]*[.][^\s,]+[\s,]+|^[\s,]+|^\p{L}+: /u, '') ?? ''),
      ]),
    );
    const { addresses, invalid } = parseAddressList(source);
    return [...addresses, ...invalid].map((email) => ({
      line: at + 1,
      cells: [email, names.get(email) ?? ''],
    }));
  });
  return { headings: [], roles: ['email', 'name'], rows };
}

function widthOf(rows: Row[]): number {
  return rows.reduce((most, { cells }) => Math.max(most, cells.findLastIndex(Boolean) + 1), 0);
}

function withHeadings({ cells: headings }: Row, rows: Row[], email: number): Table {
  const taken = new Set<Role>(['email']);
  const roles = Array.from({ length: widthOf(rows) }, (_, at): Role => {
    const role = roleOf(headings[at] ?? '');
    if (at === email) return 'email';
    if (taken.has(role)) return 'ignored';
    taken.add(role);
    return role;
  });
  // Beside "Vorname" or "Prénom", "Name" is the family's. Beside "Apellidos", "Nombre" is the given one.
  if (taken.has('name') && taken.has('first_name') !== taken.has('last_name'))
    roles[roles.indexOf('name')] = taken.has('first_name') ? 'last_name' : 'first_name';
  // Lists that were joined repeat their headings.
  return {
    headings,
    roles,
    rows: rows.filter(({ cells }) => cells[email] !== headings[email] || cells[0] !== headings[0]),
  };
}

/** Only the name is guessed, since the recipient would see whatever was taken for a reference. */
function withoutHeadings(rows: Row[], email: number): Table {
  const roles = Array.from({ length: widthOf(rows) }, (_, at): Role => (at === email ? 'email' : 'ignored'));
  const people = rows.filter(({ cells }) => looksLikeAddress(cells[email]));
  const holdsNames = (at: number): boolean =>
    people.some(({ cells }) => /\p{L}{3}/u.test(cells[at] ?? '')) &&
    !people.some(({ cells }) => /[\d@]/.test(cells[at] ?? ''));
  const name = roles.findIndex((role, at) => role === 'ignored' && holdsNames(at));
  if (name >= 0) roles[name] = 'name';
  return { headings: [], roles, rows };
}

export function readTable(given: string): Table {
  const text = given.replace(/\r\n?/g, '\n');
  const readings = DELIMITERS.map((delimiter) => {
    const rows = rowsOf(text, delimiter);
    return { rows, ...addressColumn(rows) };
  });
  const [{ rows, at, count }] = readings.sort((a, b) => b.count - a.count) as [(typeof readings)[number]];
  const above = rows.slice(
    0,
    Math.max(
      0,
      rows.findIndex(({ cells }) => looksLikeAddress(cells[at])),
    ),
  );
  const known = ({ cells }: Row): number =>
    new Set(cells.map(roleOf).filter((role) => role !== 'ignored')).size;
  // Of a title, the headings and a row of remarks below them, the headings have the most known words.
  const heading = above
    .filter((row) => known(row) > 0)
    .sort((a, b) => known(b) - known(a) || b.line - a.line)[0];
  if (heading)
    return withHeadings(
      heading,
      rows.filter(({ line }) => line > heading.line),
      at,
    );
  const isList = count === 0 || /<[^<>]*@/.test(text) || /@.*@/.test(text);
  return isList ? asList(text) : withoutHeadings(rows, at);
}
