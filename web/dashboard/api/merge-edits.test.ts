import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeEdits } from './merge-edits.ts';

test('a merged list has what either side added, and lacks what either removed', () => {
  const list = fc.shuffledSubarray([...'abcdefg']);
  const property = fc.property(list, list, list, (seen, mine, theirs) => {
    const kept = [...'abcdefg'].filter((item) =>
      seen.includes(item)
        ? mine.includes(item) && theirs.includes(item)
        : [...mine, ...theirs].includes(item),
    );
    const { value, clashes } = mergeEdits(seen, mine, theirs);
    expect([[...(value as string[])].sort(), clashes]).toEqual([kept, []]);
  });
  fc.assert(property, { seed: 17 });
});

test('items with ids merge member by member, and clash only where both sides changed one', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((id) => ({ id, label: id, max: 1 }));
  expect(mergeEdits([a, b], [b, { ...a, label: 'mine' }], [{ ...a, max: 2 }, b, c])).toEqual({
    value: [b, { id: 'a', label: 'mine', max: 2 }, c],
    clashes: [],
  });
  expect(mergeEdits([a], [{ ...a, label: 'mine' }], [{ ...a, label: 'theirs' }]).clashes).toEqual(['theirs']);
  expect(mergeEdits([a, b], [b], [{ ...a, max: 2 }, b]).clashes).toHaveLength(1);
  expect(mergeEdits([a, b], [{ ...a, max: 2 }, b], [b]).clashes).toHaveLength(1);
});
