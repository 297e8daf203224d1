import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Signer } from './signer.ts';

const signer = new Signer('a secret of at least thirty-two characters');

test('a signature holds only for its message, purpose and secret, and only unaltered', () => {
  const text = fc.string({ unit: 'binary' });
  fc.assert(
    fc.property(text, text, fc.nat(42), (message, other, at) => {
      const signature = signer.sign('one', message);
      const altered = signature.slice(0, at) + other + signature.slice(at + 1);
      expect(signer.verify('one', message, signature)).toBe(true);
      expect(signer.verify('one', other, signature)).toBe(other === message);
      expect(signer.verify('one', message, altered)).toBe(altered === signature);
      expect(signer.verify('two', message, signature)).toBe(false);
      expect(new Signer('another').verify('one', message, signature)).toBe(false);
    }),
    { seed: 2104, numRuns: 500 },
  );
});
