import { plural } from '../../../ui/index.ts';

const UNITS = Object.entries({ year: 31_536_000, day: 86_400, hour: 3600, minute: 60 });

export function describeCacheTime(seconds: number): string {
  if (seconds === 0) return 'Not cached';
  const [unit, length] = UNITS.find(([, length]) => seconds % length === 0) ?? ['second', 1];
  return plural(seconds / length, unit);
}

/** What to add wherever a page says that public links end. Empty if no cache may keep a copy. */
export function cachedCopiesNote({ publicCacheSeconds: seconds }: { publicCacheSeconds: number }): string {
  return seconds === 0
    ? ''
    : `A browser or cache that has opened a public link may keep showing the file for up to ${describeCacheTime(seconds)}.`;
}
