import type { CreatedSession } from '../../../sdk/src/browser.ts';
import type { Answers } from '../../../src/contract/intakes/parts.ts';
import { preferenceNames, readPreference, writePreference } from '../../ui/preferences.ts';
import type { SentCode } from './visit-state.ts';

/** A day past the token's life, so that a visitor who comes back late is told what happened. */
const KEPT_MS = 48 * 3_600_000;

interface Place {
  token?: string;
  answers?: Answers;
  code?: SentCode;
  /** Unfinished uploads by file id. `stamp` tells whether a file picked later is the very same. */
  sessions?: Record<string, { session: CreatedSession; stamp: string } | undefined>;
  savedAt?: number;
}

function readPlace(name: string): Place {
  try {
    const place: Place = JSON.parse(readPreference(name) ?? '{}');
    if (Date.now() - (place.savedAt ?? Date.now()) < KEPT_MS) return place;
    writePreference(name, '{}');
    return {};
  } catch {
    return {};
  }
}

/** What a reload must not lose. It outlives the tab, because a link in a mail opens a new one each time. */
export class SavedPlace {
  readonly #name: string;
  current: Place;

  constructor(slug: string) {
    // Reading a stale place erases it, so that other links' answers do not linger on a shared computer.
    for (const name of preferenceNames()) if (name.startsWith('intake.')) readPlace(name);
    this.#name = `intake.${slug}`;
    this.current = readPlace(this.#name);
  }

  save(changes: Place): void {
    this.current = { ...this.current, ...changes, savedAt: Date.now() };
    writePreference(this.#name, JSON.stringify(this.current));
  }

  saveSession(fileId: string, saved?: { session: CreatedSession; stamp: string }): void {
    this.save({ sessions: { ...this.current.sessions, [fileId]: saved } });
  }

  keepOnly(kept: Place): void {
    this.current = {};
    this.save(kept);
  }
}
