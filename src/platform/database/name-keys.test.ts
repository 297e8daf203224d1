import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nameKeys } from './name-keys.ts';

test.each([
  ['cafe', 'Café.txt'],
  ['strasse', 'STRAẞE'],
  ['lodz', 'Łódź'],
  ['istanbul', 'İstanbul'],
  ["l'oeuvre", 'L’Œuvre'],
  ['9.41 am', 'Screenshot 9.41\u202fAM.png'],
  ['2026', '２０２６'],
  ['한', '한글'.normalize('NFD')],
])('%s finds %s', (typed, name) => {
  expect(nameKeys(name).search_name).toContain(nameKeys(typed).search_name);
});

test('marks that make another letter are kept', () => {
  expect(nameKeys('が').search_name).not.toContain('か');
});

test('numbers sort by their value, whatever their zeros', () => {
  const keyOf = (number: bigint, zeros: number) => nameKeys(`v${'0'.repeat(zeros)}${number}.txt`).sort_name;
  const number = fc.bigInt({ min: 0n, max: 10n ** 30n });
  fc.assert(
    fc.property(number, number, fc.nat(3), (a, b, zeros) => keyOf(a, zeros) < keyOf(b, 0) === a < b),
    { seed: 1 },
  );
});

test('both keys of any name fit one index entry', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', minLength: 1, maxLength: 3 }), (text) => {
      return Buffer.byteLength(Object.values(nameKeys(text.repeat(255))).join('')) <= 2250;
    }),
    { seed: 1 },
  );
});
