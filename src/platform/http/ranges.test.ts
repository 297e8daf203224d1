import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRange } from './ranges.ts';

const RUN = { seed: 9110, numRuns: 3000 };
const size = fc.integer({ min: 1, max: 50 });

test('a range is the bytes that a slice would give', () => {
  fc.assert(
    fc.property(size, fc.nat(60), fc.nat(60), (length, first, more) => {
      const rangeOf = (offsets: number[]) =>
        offsets.length > 0 ? { start: offsets[0], end: offsets.at(-1) } : 'unsatisfiable';
      const offsets = [...Array(length).keys()];
      expect(parseRange(`bytes=${first}-${first + more}`, length)).toEqual(
        rangeOf(offsets.slice(first, first + more + 1)),
      );
      expect(parseRange(`bytes=${first}-`, length)).toEqual(rangeOf(offsets.slice(first)));
      expect(parseRange(`bytes=-${more}`, length)).toEqual(rangeOf(more === 0 ? [] : offsets.slice(-more)));
    }),
    RUN,
  );
});

test('no header gives a range outside the file', () => {
  const piece = fc.constantFrom('-', ',', ' ', '0', '7', '9'.repeat(400), '1e3', '.', '=', 'x');
  fc.assert(
    fc.property(size, fc.array(piece, { maxLength: 6 }), (length, pieces) => {
      const range = parseRange(`bytes=${pieces.join('')}`, length);
      if (typeof range === 'object')
        expect(0 <= range.start && range.start <= range.end && range.end < length).toBe(true);
    }),
    RUN,
  );
});
