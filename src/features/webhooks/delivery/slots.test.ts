import { expect, it } from 'vitest';
import { Slots } from './slots.ts';

it('gives one endpoint 16 slots, and again as many as it gives back', () => {
  const slots = new Slots();
  expect([slots.takeAll('a'), slots.takeAll('a')]).toEqual([16, 0]);
  slots.giveBack('a', 3);
  expect(slots.takeAll('a')).toBe(3);
});

it('has a slot for a newcomer while 150 endpoints hang, and never more than 512 in all', () => {
  const slots = new Slots();
  const taken = Array.from({ length: 1000 }, (_, index) => slots.takeAll(String(index)));
  expect(taken.slice(0, 151)).not.toContain(0);
  expect(taken.reduce((sum, count) => sum + count)).toBe(512);
});
