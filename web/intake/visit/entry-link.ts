import type { Language } from '../../../src/contract/intakes/languages/index.ts';

/** The route that takes each kind of link, by the letter in its fragment. */
const ROUTES: Record<string, string> = { r: '/open-request', c: '/open-submission' };

/** A link that leads one person to their own submission. It stays in the address, so that another browser can take over. */
export interface EntryLink {
  path: string;
  token: string;
}

/** Why a link gave no token. */
export interface LinkRefusal {
  reason: 'closed' | 'unknown' | 'password_needed';
  language?: Language | null;
}

export function readEntryLink(fragment: string): EntryLink | undefined {
  // Mail programs can take the full stop or bracket after a link for a part of it.
  const [, kind = '', token = ''] = /^#(\w)=([\w.-]*[\w-])?/.exec(fragment) ?? [];
  const path = ROUTES[kind];
  return path ? { path, token } : undefined;
}

/** Mail scanners load the page and run its scripts, so the link counts as opened only at a sign of a person. */
export function atSignOfPerson(listener: () => void): void {
  const reported = new AbortController();
  const report = ({ isTrusted }: Event): void => {
    if (!isTrusted || reported.signal.aborted) return;
    reported.abort();
    listener();
  };
  for (const type of ['pointerdown', 'keydown', 'click', 'wheel', 'drop'])
    addEventListener(type, report, { signal: reported.signal, capture: true, passive: true });
}
