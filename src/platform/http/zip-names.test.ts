import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ZipNames } from './zip-names.ts';

test('ordinary names are kept, and the rest stay recognizable', () => {
  const names = new ZipNames();
  const paths = [
    '报告/=1+1.csv',
    '.env',
    'a.txt',
    'A.TXT',
    'a (2).txt',
    'a.txt/b.txt',
    'a.txt/c.txt',
    '../../x.txt',
    'C:\\con.txt',
  ];
  expect(paths.map((path) => names.file(path))).toEqual([
    '报告/=1+1.csv',
    '.env',
    'a.txt',
    'A (2).TXT',
    'a (2) (2).txt',
    'a (3).txt/b.txt',
    'a (3).txt/c.txt',
    '._/._/x.txt',
    'C_/_con.txt',
  ]);
  expect(names.file(`${'报'.repeat(250)}.pdf`)).toMatch(/^报{78}\.pdf$/);
});

test('no path leaves the archive, is too long to create, or takes the place of another', () => {
  const piece = fc.constantFrom(
    'a',
    'A',
    '/',
    '\\',
    '.',
    '..',
    ' ',
    ':',
    '\0',
    'é',
    'e\u0301',
    ' (2)',
    'nul',
    '😀'.repeat(70),
  );
  const path = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(''));
  const property = fc.property(fc.array(path, { maxLength: 20 }), (paths) => {
    const names = new ZipNames();
    const given = paths.map((wanted) => names.file(wanted));
    for (const segment of given.flatMap((name) => name.split('/'))) {
      expect(segment).not.toMatch(/^$|[. ]$|[\\:\0]|^nul(\.|$)/i);
      expect(Buffer.byteLength(segment)).toBeLessThanOrEqual(255);
    }
    const keys = given.map((name) => `${name.toLowerCase().normalize()}/`);
    for (const key of keys) expect(keys.filter((other) => other.startsWith(key))).toHaveLength(1);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
