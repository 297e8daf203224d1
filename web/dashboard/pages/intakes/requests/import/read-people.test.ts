import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type DateOrder, dueOn } from './read-due.ts';
import { readListFile } from './read-file.ts';
import { readPeople } from './read-people.ts';
import { readTable } from './read-table.ts';

const read = (text: string, order?: DateOrder) => readPeople(readTable(text), order);
const dueOf = (cell: string, order?: DateOrder) => read(`Email\tDue\na@example.com\t${cell}`, order);

test('a table gives the same people however a spreadsheet saves it', () => {
  const name = fc.constantFrom('Anna Müller', 'Weiß, Jörg', 'A "B" C', 'x; y | z', 'سارة علي', "O'Brien");
  const layout = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    newline: fc.constantFrom('\n', '\r\n', '\r', '\r\n\r\n'),
    above: fc.constantFrom([], ['sep=;'], ['Clients, by email; 2030', ''], ['Exported by boss@example.com']),
    headings: fc.constantFrom(
      ['Email', 'Name', 'Reference'],
      ['E-MAIL-ADRESSE', 'Name ', 'Mandanten-Nr.'],
      ['Courriel', 'Nom', 'Référence'],
    ),
    order: fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
    quotesAll: fc.boolean(),
  });
  fc.assert(
    fc.property(
      fc.array(name, { minLength: 1 }),
      layout,
      (names, { delimiter, newline, above, headings, order, quotesAll }) => {
        const people = names.map((name, at) => ({ email: `p${at}@example.com`, name, reference: `00${at}` }));
        const quote = (cell: string) =>
          quotesAll || /["\n]/.test(cell) || cell.includes(delimiter)
            ? `"${cell.replaceAll('"', '""')}"`
            : cell;
        const rows = [
          [...headings, 'Notes'],
          ...people.map(({ email, name, reference }) => [email.toUpperCase(), name, reference, 'two\nlines']),
        ];
        const lines = rows.map((cells) => order.map((at) => quote(cells[at] as string)).join(delimiter));
        expect(read([...above, ...lines, delimiter.repeat(3)].join(newline))).toMatchObject({
          people,
          problems: [],
        });
      },
    ),
    { seed: 16, numRuns: 150 },
  );
});

test.each([
  ['a@example.com, b@example.com', [undefined, undefined]],
  ['a@example.com\nb@example.com\n', [undefined, undefined]],
  ['"Weber, Anna" <a@example.com>, Ben Roth <b@example.com>', ['Weber, Anna', 'Ben Roth']],
  ['Weber, Anna <a@example.com>; Roth, Ben <b@example.com>', ['Weber, Anna', 'Roth, Ben']],
  ['To: Anna Weber <a@example.com>\nb@example.com', ['Anna Weber', undefined]],
  ['17\tAnna Weber\ta@example.com\n18\tBen Roth\tb@example.com', ['Anna Weber', 'Ben Roth']],
  ['Anna Weber, a@example.com\nBen Roth, b@example.com', ['Anna Weber', 'Ben Roth']],
  ['Name;Vorname;E-Mail\nWeber;Anna;a@example.com\nRoth;;mailto:b@example.com', ['Anna Weber', 'Roth']],
])('reads the names in %j', (text, [first, second]) => {
  expect(read(text)).toMatchObject({
    people: [
      { email: 'a@example.com', name: first },
      { email: 'b@example.com', name: second },
    ],
    problems: [],
  });
});

test('a row that cannot be used is named by its line, and the others are kept', () => {
  const rows = [
    'Email;Due;Language',
    'a@example.com;;Deutsch',
    '',
    'b.example.com',
    ';31.03.2030',
    'c@example.com;30.02.2030',
    'd@example.com, e@example.com',
    'A@example.com',
    'f@example.com;;Polish',
  ];
  expect(read(rows.join('\n'))).toMatchObject({
    people: [{ email: 'a@example.com', language: 'de' }, { email: 'f@example.com' }],
    problems: [
      /^Line 4.*not an email/,
      /^Line 5.*no email/,
      /^Line 6.*not a date/,
      /^Line 7.*more than one/,
    ].map((cause) => expect.stringMatching(cause)),
    repeated: 1,
    unknownLanguages: ['Polish'],
  });
});

test('a quote that is never closed swallows nobody unnoticed', () => {
  const { people, problems } = read('Email,Name\na@example.com,"Anna\nb@example.com,Ben\nc@example.com,Cem');
  expect(people.map(({ name }) => name)).toEqual(['"Anna', 'Ben', 'Cem']);
  expect(problems).toEqual([]);
});

test.each([
  ...[
    '2030-03-31',
    '2030/3/31',
    '20300331',
    '2030-03-31 00:00:00',
    '31.3.30',
    '31/03/2030',
    '3/31/2030 12:00 AM',
  ],
  ...['31-Mar-30', 'March 31st, 2030', 'Sonntag, 31. März 2030', '31 de marzo de 2030', '47573'],
])('%s is due at the end of 31 March', (cell) => {
  expect(dueOf(cell).people[0]?.dueAt).toBe(dueOn(2030, 3, 31));
});

test('a date that reads both ways is asked about, unless its column settles it', () => {
  expect(dueOf('01/02/2030').ambiguousDate).toBe('01/02/2030');
  expect(dueOf('01/02/2030', 'month_first').people[0]?.dueAt).toBe(dueOn(2030, 1, 2));
  const settled = dueOf('01/02/2030\nb@example.com\t13/02/2030');
  expect([settled.ambiguousDate, settled.people[0]?.dueAt]).toEqual([undefined, dueOn(2030, 2, 1)]);
});

test('a file is read in its encoding, and a workbook is refused by name', async () => {
  const text = 'Name;E-Mail\r\nJörg Weiß;a@example.com\r\nBärbel Müller;b@example.com\r\n';
  for (const bytes of [
    Buffer.from(text, 'latin1'),
    Buffer.from(`\ufeff${text}`),
    Buffer.from(`\ufeff${text}`, 'utf16le'),
  ])
    expect(await readListFile(new File([bytes], 'a.csv'))).toBe(text);
  await expect(readListFile(new File(['PK\x03\x04'], 'a.csv'))).rejects.toThrow(/workbook. Save it as CSV/);
});
