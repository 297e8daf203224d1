import { expect, test } from 'vitest';
import { seal } from '../signing/sealed-text.ts';
import { Signer } from '../signing/signer.ts';
import { KeyRing } from './key-ring.ts';

const [older, newer] = ['older', 'newer'].map((secret) => new Signer(secret));
const before = { current: older.fingerprint, previous: undefined, retired: [] };
const rotated = { current: newer.fingerprint, previous: older.fingerprint, retired: [] };
const retired = { current: newer.fingerprint, previous: undefined, retired: [older.fingerprint] };
const both = () => ({ newest: 'newer', older: 'older' });

test.each([
  ['before the rotation', before, both, older, [true, true]],
  ['after it', rotated, both, newer, [true, true]],
  ['once retired', retired, both, newer, [false, true]],
  [
    'once retired, with the settings swapped',
    retired,
    () => ({ newest: 'older', older: 'newer' }),
    newer,
    [false, true],
  ],
])('what signs and what is accepted %s', (_when, state, secrets, signing, accepted) => {
  const ring = new KeyRing(state, secrets);
  expect(ring.sign('use', 'text')).toBe(signing.sign('use', 'text'));
  expect([older, newer].map((signer) => ring.verify('use', 'text', signer.sign('use', 'text')))).toEqual(
    accepted,
  );
});

test('a process that was left behind signs nothing, and drops the retired secret', () => {
  const ring = new KeyRing(before, () => ({ newest: 'older', older: undefined }));
  ring.update(retired);
  expect(() => ring.sign('use', 'text')).toThrow('was rotated');
  expect(ring.verify('use', 'text', older.sign('use', 'text'))).toBe(false);
});

test('it opens text that names no key, and text of a secret generated since it last looked', () => {
  let secrets = { newest: 'older', older: undefined };
  const ring = new KeyRing(before, () => secrets);
  const sealed = new KeyRing(rotated, both).seal('use', 'row', 'new');
  expect(() => ring.unseal('use', 'row', sealed)).toThrow('No secret');
  secrets = both();
  expect(ring.unseal('use', 'row', sealed)).toBe('new');
  expect(ring.unseal('use', 'row', seal(older.key('use'), 'row', 'old'))).toBe('old');
  expect(() => ring.unseal('use', 'other row', sealed)).toThrow('No secret');
});
