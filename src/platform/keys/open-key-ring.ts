import { join } from 'node:path';
import type { Settings } from '../../config/settings.ts';
import type { Database } from '../database/database.ts';
import { settleFacts } from '../database/instance-facts.ts';
import { OperatorError } from '../failures.ts';
import { newId } from '../ids.ts';
import { Signer } from '../signing/signer.ts';
import { type HeldSecrets, KeyRing } from './key-ring.ts';
import { type RingState, readRingState } from './ring-state.ts';
import { generateFirstSecret, readSecret } from './secret-files.ts';

type SecretSettings = Pick<Settings, 'dataDir' | 'secret' | 'previousSecret'>;

export function heldSecrets({ dataDir, secret, previousSecret }: SecretSettings): HeldSecrets {
  if (secret !== undefined) return { newest: secret, older: previousSecret };
  // In the opposite order to a rotation's writes, so that the current secret is always among them.
  return { newest: readSecret(dataDir, 'secret'), older: readSecret(dataDir, 'secret.previous') };
}

async function stateOf(db: Database, settings: SecretSettings): Promise<RingState> {
  const state = await readRingState(db);
  if (state) return state;
  const { newest } = heldSecrets(settings);
  if (newest === undefined) await generateFirstSecret(settings.dataDir);
  else await settleFacts(db, { secret_fingerprint: new Signer(newest).fingerprint, instance_id: newId() });
  return stateOf(db, settings);
}

/** Refuses unless the database's current secret is among the given or generated ones. */
export async function openKeyRing(db: Database, settings: SecretSettings): Promise<KeyRing> {
  const state = await stateOf(db, settings);
  const ring = new KeyRing(state, () => heldSecrets(settings));
  if (ring.holds(state.current)) return ring;

  const path = join(settings.dataDir, 'secret');
  if (heldSecrets(settings).newest === undefined)
    throw new OperatorError(
      `This database needs the secret that it was made with. Set STOWAGE_SECRET, or put back ${path}.`,
    );
  const source = settings.secret === undefined ? `The secret in ${path}` : 'STOWAGE_SECRET';
  const wasRotated = state.previous !== undefined || state.retired.length > 0;
  throw new OperatorError(
    `${source} is not the secret that this database was ${wasRotated ? 'last rotated to' : 'made with'}. Set STOWAGE_SECRET to that one or, to change it, give that one as STOWAGE_PREVIOUS_SECRET.`,
  );
}
