import fc from 'fast-check';
import { expect, test } from 'vitest';
import { noise } from '../../../../test/fixtures/index.ts';
import { SAMPLE_BYTES } from '../../../platform/content-check/content-sample.ts';
import { Sampler } from './ingest.ts';

const BYTES = noise(4 * SAMPLE_BYTES);
const size = fc.oneof(fc.nat(BYTES.length), fc.integer({ min: SAMPLE_BYTES - 2, max: SAMPLE_BYTES + 2 }));
const chunkSizes = fc.array(
  fc.oneof(fc.integer({ min: 20, max: 5000 }), fc.integer({ min: 20, max: 90_000 })),
  {
    minLength: 1,
    maxLength: 6,
  },
);

test('the sample is both ends of the file, however it was cut and whether or not its size was known', () => {
  fc.assert(
    fc.property(size, chunkSizes, fc.boolean(), (size, cuts, isKnown) => {
      const file = BYTES.subarray(0, size);
      const meter = new Sampler(isKnown ? size : undefined);
      for (let n = 0; meter.size < size; n++)
        meter.add(file.subarray(meter.size, meter.size + cuts[n % cuts.length]));
      const { head, tail } = meter.sample;
      expect(head.equals(file.subarray(0, SAMPLE_BYTES))).toBe(true);
      expect(tail.equals(file.subarray(-SAMPLE_BYTES))).toBe(true);
    }),
    { seed: 64, numRuns: 300 },
  );
});
