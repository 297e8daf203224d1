import { expect, test } from 'vitest';
import { formatAmount } from './billing.ts';

test.each([
  [1900, 'usd', '$19'],
  [1950, 'eur', '€19.50'],
  [1900, 'jpy', '¥1,900'],
  [25_000, 'krw', '₩25,000'],
  [500, 'ugx', 'UGX 5'],
  [190_000, 'isk', 'ISK 1,900'],
  [99_050, 'huf', 'HUF 990.50'],
  [5120, 'kwd', 'KWD 5.120'],
])("%i of Stripe's units of %s are %s", (amount, currency, text) => {
  expect(formatAmount(amount, currency).replace(/\s/, ' ')).toBe(text);
});
