import { expect, onTestFinished, test, vi } from 'vitest';
import { inTurn } from './password-throttle.ts';

test('checks never overlap, a failure stops none, and those past a hundred are turned away', async () => {
  let running = 0;
  const turns = Array.from({ length: 101 }, (_, n) =>
    inTurn(async () => {
      const seen = ++running;
      await new Promise(setImmediate);
      running--;
      if (n === 0) throw new Error('first');
      return seen;
    }).catch((error) => error.code ?? error.message),
  );
  expect(await Promise.all(turns)).toEqual(['first', ...Array(99).fill(1), 'UNAVAILABLE']);
});

test('one that has waited too long is answered without being run', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const late = vi.fn(async () => {});
  const slow = inTurn(async () => vi.advanceTimersByTime(21_000));
  await expect(inTurn(late)).rejects.toMatchObject({ code: 'UNAVAILABLE' });
  await slow;
  expect(late).not.toHaveBeenCalled();
});
