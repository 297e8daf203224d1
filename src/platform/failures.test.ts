import { expect, test } from 'vitest';
import { isOutage } from './failures.ts';

const thrownBy = (work: () => unknown) =>
  Promise.resolve()
    .then(work)
    .catch((error) => error);

test('a shortage is an outage, also as a cause, but an error that only speaks of one is not', async () => {
  const noMemory = await thrownBy(() => new ArrayBuffer(2 ** 50));
  expect(isOutage(noMemory)).toBe(true);
  expect(isOutage(new Error('Could not hash', { cause: noMemory }))).toBe(true);
  expect(isOutage(new Error('Could not read "EMFILE out of memory.txt"'))).toBe(false);
});
