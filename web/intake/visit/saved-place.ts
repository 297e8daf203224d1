import type { Answers } from '../../../src/contract/intakes/parts.ts';
import { preferenceNames, readPreference, writePreference } from '../../ui/preferences.ts';
import type { Typed } from './responses.ts';
import type { SentCode } from './visit-state.ts';

/** A day past the token's life, so that a visitor who comes back late is told what happened. */
const KEPT_MS = 48 * 3_600_000;

interface Place {
  /** Of the submission that is under way. */
  token?: string;
  /** Whose files and answers these are, behind an email gate. */
  email?: string;
  answers?: Answers;
  responses?: Typed;
  code?: SentCode;
  /** The last submission that was sent. Behind a gate, the token for its receipt is not kept. */
  sent?: { submissionId: string; at: string; token?: string; leftOut: string[] };
  savedAt?: number;
}

function parsePlace(name: string): Place | undefined {
  try {
    const place: Place | null = JSON.parse(readPreference(name) ?? 'null');
    if (!place || Date.now() - (place.savedAt ?? Date.now()) < KEPT_MS) return place ?? undefined;
    writePreference(name, '{}');
    return {};
  } catch {
    return {};
  }
}

/** What a reload must not lose. All tabs share it, because a link in a mail opens a new one each time. */
export class SavedPlace {
  readonly #name: string;
  /** What the browser would not store. */
  #unstored: Place | undefined;

  constructor(slug: string) {
    // Reading a stale place erases it, so that other links' answers do not linger on a shared computer.
    for (const name of preferenceNames()) if (name.startsWith('intake.')) parsePlace(name);
    this.#name = `intake.${slug}`;
  }

  /** Read afresh each time, so that no tab writes back an older place. */
  get current(): Place {
    return this.#unstored ?? parsePlace(this.#name) ?? {};
  }

  save(changes: Place): void {
    this.keepOnly({ ...this.current, ...changes });
  }

  keepOnly(kept: Place): void {
    const text = JSON.stringify({ ...kept, savedAt: Date.now() });
    writePreference(this.#name, text);
    this.#unstored = readPreference(this.#name) === text ? undefined : kept;
  }

  /** The listener is called when another tab has changed it. */
  watch(listener: () => void): void {
    addEventListener('storage', ({ key }) => key?.endsWith(this.#name) && listener());
  }
}
