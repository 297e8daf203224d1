import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isAddress, parseAddressList } from './addresses.ts';

test('reads a list in every form that people paste', () => {
  const word = fc.stringMatching(/^[a-z][a-z\d+'_-]{0,8}[a-z]$/);
  const address = word.map((local) => `${local}@example.com`);
  const dress = fc.constantFrom(
    (bare: string) => bare.toUpperCase(),
    (bare: string) => `"Client, The" <${bare}>`,
    (bare: string) => `mailto:${bare}?subject=Hi`,
    (bare: string) => `The Client <${bare}>`,
    (bare: string) => `\nThe Client\t${bare}\t12\n`,
    (bare: string) => `'${bare}'`,
    (bare: string) => `\u200b${bare}.`,
  );
  const separator = fc.constantFrom(', ', ';', ' ', '\n', '\r\n\r\n');
  const property = fc.property(fc.array(fc.tuple(address, dress, separator)), (entries) => {
    const pasted = entries.map(([bare, dressed, after]) => dressed(bare) + after).join('');
    expect(parseAddressList(pasted)).toEqual({
      addresses: [...new Set(entries.map(([bare]) => bare))],
      invalid: [],
    });
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});

test('reports what was meant as an address but is none', () => {
  expect(parseAddressList('a@example.com, b@example\nc.example.com\nd@@example.com')).toEqual({
    addresses: ['a@example.com'],
    invalid: ['b@example', 'c.example.com', 'd@@example.com'],
  });
});

test.each([
  ['a@example.test, b.example.test, c(at)example.test', 'a', ['b.example.test', 'c(at)example.test']],
  ['first last@example.test', '', ['first last@example.test']],
  ['Ann <first last@example.test>', '', ['first last@example.test']],
  ['a@example.test first.name last@example.test', '', ['a@example.test first.name last@example.test']],
  ['a@example.test; bob; c at example.test', 'a', ['bob', 'c at example.test']],
  ['Ann\ta@example.test\tb.example.test', 'a', ['b.example.test']],
  [
    'Ann Lee,a@example.test,12\nBo,b.example.test,13\nCy,c@example.test,14',
    'a c',
    ['Bo', 'b.example.test', '13'],
  ],
  ['To: Lee, Ann <a@example.test>; Ng, Bo <b@example.test>', 'a b', []],
  ['Ann (a@example.test), b@example.test (Bo), Cy [mailto:c@example.test]', 'a b c', []],
  ['["a@example.test", "b@example.test"]', 'a b', []],
])('in %j, nothing doubtful is mailed or dropped', (pasted, mailed, invalid) => {
  const addresses = mailed.split(' ').flatMap((local) => (local ? `${local}@example.test` : []));
  expect(parseAddressList(pasted)).toEqual({ addresses, invalid });
});

test('an address may be in any script, and holds nothing that a header would act on', () => {
  expect(isAddress('büro@例え.example')).toBe(true);
  for (const mark of ' ,;:<>()"\\\r\n\u202e') {
    expect([isAddress(`a${mark}b@example.com`), isAddress(`a@example.com${mark}`)]).toEqual([false, false]);
  }
});
