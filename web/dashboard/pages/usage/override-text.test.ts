import fc from 'fast-check';
import { expect, test } from 'vitest';
import { overridesToTexts, textsToOverrides } from './override-text.ts';

test('opening the form and saving it changes no override', () => {
  const size = fc.oneof(
    fc.nat(),
    fc.nat(5000).map((n) => n * 1024 ** 2),
  );
  const overrides = fc.record(
    { maxFileSize: size, storageBytes: fc.option(size), monthlyUploads: fc.option(fc.nat()) },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(overrides, (given) => {
      expect(textsToOverrides(overridesToTexts(given))).toEqual({ overrides: given, problems: [] });
    }),
    { seed: 1 },
  );
});

test('text that is not a limit is named, not guessed at', () => {
  const typed = {
    maxFileSize: 'unlimited',
    storageBytes: '1,5 GB',
    monthlyUploads: '-1',
    pendingSessions: '1,000',
  };
  const { overrides, problems } = textsToOverrides({ ...overridesToTexts({}), ...typed });
  expect(overrides).toEqual({ pendingSessions: 1000 });
  expect(problems.map(({ field }) => field)).toEqual([
    'overrides.monthlyUploads',
    'overrides.storageBytes',
    'overrides.maxFileSize',
  ]);
});

test('a small size needs its unit', () => {
  const read = (storageBytes) => textsToOverrides({ ...overridesToTexts({}), storageBytes });
  for (const text of ['100', '5,000']) expect(read(text).problems[0].message).toContain('with its unit');
  const sizes = ['0', '100 B', '1,048,576'].map((text) => read(text).overrides.storageBytes);
  expect(sizes).toEqual([0, 100, 1024 ** 2]);
});
