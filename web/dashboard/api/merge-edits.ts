import { isSameValue } from '../../../src/contract/same-value.ts';

export interface Merged {
  value: unknown;
  /** Their value at each place that both sides changed differently. There `value` has mine. */
  clashes: unknown[];
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An item of a list is known by its id, or else is its own name. */
function byKey(list: unknown[]): Map<unknown, unknown> {
  return new Map(list.map((item) => [isRecord(item) ? item.id : item, item]));
}

function mergeMembers<Key>(
  keys: Key[],
  ...sides: Map<Key, unknown>[]
): { members: [Key, unknown][]; clashes: unknown[] } {
  const merged = [...new Set(keys)].map((key) => {
    const [seen, mine, theirs] = sides.map((side) => side.get(key));
    return { key, ...mergeEdits(seen, mine, theirs) };
  });
  return {
    members: merged.filter(({ value }) => value !== undefined).map(({ key, value }) => [key, value]),
    clashes: merged.flatMap(({ clashes }) => clashes),
  };
}

/** Applies what turned `seen` into `mine` to `theirs`, which somebody else has made of `seen` meanwhile. */
export function mergeEdits(seen: unknown, mine: unknown, theirs: unknown): Merged {
  if (isSameValue(seen, theirs) || isSameValue(mine, theirs)) return { value: mine, clashes: [] };
  if (isSameValue(seen, mine)) return { value: theirs, clashes: [] };

  if (Array.isArray(seen) && Array.isArray(mine) && Array.isArray(theirs)) {
    const [old, my, their] = [byKey(seen), byKey(mine), byKey(theirs)];
    const orderIn = (list: typeof my): unknown[] =>
      [...list.keys()].filter((key) => old.has(key) && my.has(key));
    const keys = isSameValue(orderIn(old), orderIn(my))
      ? [...their.keys(), ...my.keys()]
      : [...my.keys(), ...their.keys()];
    const { members, clashes } = mergeMembers(keys, old, my, their);
    return { value: members.map(([, item]) => item), clashes };
  }
  if (isRecord(seen) && isRecord(mine) && isRecord(theirs)) {
    const sides = [seen, mine, theirs].map((side) => new Map(Object.entries(side)));
    const { members, clashes } = mergeMembers(Object.keys({ ...mine, ...theirs }), ...sides);
    return { value: Object.fromEntries(members), clashes };
  }
  return { value: mine, clashes: [theirs] };
}
