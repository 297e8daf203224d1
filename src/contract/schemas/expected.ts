import * as z from 'zod';
import { ApiError, invalid } from '../errors.ts';
import { isSameValue } from '../same-value.ts';

export const expected = z
  .record(z.string(), z.unknown())
  .optional()
  .describe(
    'Members of the resource as you last read them. If one differs, nothing changes, and the 409 has their `current` values.',
  );
export type Expected = z.output<typeof expected>;

/** Refuses a change from somebody who has not seen the last one. Call it under the resource's lock. */
export function checkExpected(resource: object, seen: Expected = {}): void {
  const members = new Map(Object.entries(resource));
  const names = Object.keys(seen);
  if (!names.every((name) => members.has(name))) {
    throw invalid('expected', `Name only members of the resource: ${[...members.keys()].join(', ')}.`);
  }
  if (names.every((name) => isSameValue(members.get(name), seen[name]))) return;
  throw new ApiError(
    'INVALID_STATE',
    'Somebody else has just changed this, so nothing was saved. Look at it again, then try once more.',
    { extra: { current: Object.fromEntries(names.map((name) => [name, members.get(name)])) } },
  );
}
