import { splitList as splitAtSeparators } from '../../src/contract/origins.ts';

/** Splits a pasted list: lines, commas, semicolons, spaces, or a quoted array copied from code. */
export function splitList(text: string): string[] {
  return splitAtSeparators(text)
    .map((item) => item.replace(/^\[?["'`]|["'`]\]?$|^[[\]]$/g, ''))
    .filter(Boolean);
}
