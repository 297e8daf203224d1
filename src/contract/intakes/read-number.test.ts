import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readNumber } from './read-number.ts';

test('reads a number as each locale writes it', () => {
  const locales = fc.constantFrom(
    'en',
    'en-IN',
    'de',
    'de-CH',
    'fr',
    'es',
    'es-MX',
    'pt',
    'it',
    'nl',
    'ar',
    'ar-EG',
  );
  const thousandths = fc.integer({ min: -1e12, max: 1e12 });
  fc.assert(
    fc.property(
      locales,
      thousandths,
      fc.constantFrom(1, 100, 1000),
      fc.boolean(),
      (locale, whole, by, useGrouping) => {
        const value = whole / by;
        expect(readNumber(value.toLocaleString(locale, { useGrouping }), locale)).toEqual({ value });
      },
    ),
    { seed: 16, numRuns: 500 },
  );
});

test.each([
  ['1.234', 'de', { value: 1234 }],
  ['1.234', 'en', { value: 1.234 }],
  ['12.5', 'de', { value: 12.5 }],
  [' 1 200,- ', 'de', { value: 1200 }],
  ['1,234', undefined, { fault: 'unclear_number' }],
  ['1.234', 'fr', { fault: 'unclear_number' }],
  ['1,2,3', 'en', { fault: 'not_a_number' }],
  ['12 euros', 'en', { fault: 'not_a_number' }],
  ['1234567890123456', 'en', { fault: 'long_number' }],
])('reads %j in %s', (typed, locale, reading) => {
  expect(readNumber(typed, locale)).toEqual(reading);
});
