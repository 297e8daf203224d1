import { expect, test } from 'vitest';
import { type Counted, Tally } from './tally.ts';

const at = (time: number) => ({ times: 1, first_at: time, last_at: time });

test('a failed save loses nothing and counts nothing twice, whatever arrives meanwhile', async () => {
  const tally = new Tally<Counted>(10);
  const saved: [string, Counted][] = [];
  for (const key of ['a', 'b', 'b']) tally.add(key, at(1));
  const failing = tally.drain(1, async (batch) => {
    if (saved.length === 0) return void saved.push(...batch);
    tally.add('b', at(5));
    throw new Error('The database is down');
  });
  await expect(failing).rejects.toThrow('down');
  await tally.drain(1, async (batch) => void saved.push(...batch));
  expect(saved).toEqual([
    ['a', at(1)],
    ['b', { times: 3, first_at: 1, last_at: 5 }],
  ]);
});

test('a full tally goes on counting its rows, and says how much it turned away', () => {
  const tally = new Tally<Counted>(2);
  for (const key of ['a', 'b', 'c', 'a', 'c']) tally.add(key, at(1));
  expect([tally.size, tally.takeDropped(), tally.takeDropped()]).toEqual([2, 2, 0]);
});
