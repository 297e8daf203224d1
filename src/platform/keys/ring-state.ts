/** The database holds no secret. It says, by fingerprint, what each is good for, so that all processes agree. */
import type { Executor } from '../database/database.ts';
import { readFacts, writeFacts } from '../database/instance-facts.ts';

export interface RingState {
  /** It signs and seals. */
  current: string;
  /** What it signed is still accepted. */
  previous: string | undefined;
  /** Remembered so that a mix-up of settings cannot bring a leaked secret back. */
  retired: string[];
}

/** The short name of a secret, for people and in sealed text. */
export function keyId(fingerprint: string): string {
  return fingerprint.slice(0, 8);
}

/** Undefined before the first start. */
export async function readRingState(db: Executor): Promise<RingState | undefined> {
  const facts = await readFacts(db);
  if (facts.secret_fingerprint === undefined) return undefined;
  return {
    current: facts.secret_fingerprint,
    previous: facts.previous_secret_fingerprint || undefined,
    retired: facts.retired_secret_fingerprints?.split(' ').filter(Boolean) ?? [],
  };
}

export function writeRingState(db: Executor, { current, previous, retired }: RingState): Promise<void> {
  return writeFacts(db, {
    secret_fingerprint: current,
    previous_secret_fingerprint: previous ?? '',
    retired_secret_fingerprints: retired.join(' '),
  });
}
