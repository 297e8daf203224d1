import fc from 'fast-check';
import { expect, test } from 'vitest';
import { csvLine } from './csv.ts';

test.each([
  [['plain', -3, null, 'résumé'], 'plain,-3,,résumé'],
  [['a, "b"', 'two\nlines'], '"a, ""b""","two\nlines"'],
  [['=1+1', ' @x', '+1', '-1', 'a=b'], "'=1+1,' @x,'+1,'-1,a=b"],
  [['a;=1+1'], `"a;'=1+1"`],
])('%j', (row, line) => {
  expect(csvLine(row)).toBe(`${line}\r\n`);
});

test('no cell starts a formula, even when split at semicolons, tabs or line ends', () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@;"\t\r\n a') });
  fc.assert(
    fc.property(text, (cell) => {
      for (const piece of csvLine([cell]).split(/[;\t\r\n]/)) expect(piece).not.toMatch(/^[\s"]*[=+\-@]/);
    }),
    { seed: 1 },
  );
});
