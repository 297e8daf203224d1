import { expect, it } from 'vitest';
import { seal, unseal } from './sealed-text.ts';

const key = Buffer.alloc(32, 1);

it('opens only with its own key and owner, unaltered', () => {
  const sealed = seal(key, 'row', 'sécret');
  expect(unseal(key, 'row', sealed)).toBe('sécret');
  expect(seal(key, 'row', 'sécret')).not.toBe(sealed);
  expect(() => unseal(Buffer.alloc(32, 2), 'row', sealed)).toThrow();
  expect(() => unseal(key, 'other row', sealed)).toThrow();
  for (let length = 0; length < sealed.length; length++)
    expect(() => unseal(key, 'row', sealed.slice(0, length))).toThrow();
});

it('keeps its stored format', () => {
  expect(unseal(key, 'row', 'v1.sadeac7K_5yRR5pfMuAVDYCRQXSbB_HzlNhKCQb1g83mm1b2ID9JVis')).toBe(
    'whsec_example',
  );
});
