/** The generated secrets that go into a backup, and come back with a restore. */
import { join } from 'node:path';
import type { Settings } from '../../config/settings.ts';
import type { Executor } from '../../platform/database/database.ts';
import { OperatorError } from '../../platform/failures.ts';
import { heldSecrets } from '../../platform/keys/open-key-ring.ts';
import { readRingState } from '../../platform/keys/ring-state.ts';
import { readSecret, SECRET_FILES, saveSecret } from '../../platform/keys/secret-files.ts';
import { Signer } from '../../platform/signing/signer.ts';

export interface SnapshotSecrets {
  current: string | undefined;
  previous: string | undefined;
}

function secretsIn(directory: string): (string | undefined)[] {
  return SECRET_FILES.map((name) => readSecret(directory, name));
}

async function choose(snapshot: Executor, secrets: (string | undefined)[]): Promise<SnapshotSecrets> {
  const state = await readRingState(snapshot);
  const find = (fingerprint: string | undefined): string | undefined =>
    secrets.find((secret) => secret !== undefined && new Signer(secret).fingerprint === fingerprint);
  return { current: find(state?.current), previous: find(state?.previous) };
}

/** Chosen by the snapshot, since a rotation may have come after the backup began. */
export async function secretsToBackUp(snapshot: Executor, { dataDir }: Settings): Promise<SnapshotSecrets> {
  const secrets = await choose(snapshot, secretsIn(dataDir));
  if (secrets.current !== undefined) return secrets;
  throw new OperatorError('The secret was replaced while the database was copied. Run the backup again.');
}

/** Removes those that are not given. */
export async function keepSecrets(directory: string, secrets: SnapshotSecrets | undefined): Promise<void> {
  await saveSecret(directory, 'secret.previous', secrets?.previous);
  await saveSecret(directory, 'secret', secrets?.current);
  await saveSecret(directory, 'secret.next', undefined);
}

/** The configured ones, or else those in the backup or the new data directory. */
export async function secretsToRestore(
  snapshot: Executor,
  directory: string,
  settings: Settings,
): Promise<SnapshotSecrets> {
  const kept = secretsIn(directory);
  const held = Object.values(heldSecrets(settings));
  const secrets = await choose(snapshot, settings.secret === undefined ? [...kept, ...held] : held);
  if (secrets.current !== undefined) return secrets;
  const whereabouts = kept[0] === undefined ? '' : `, which is in ${join(directory, 'secret')}`;
  throw new OperatorError(`Set STOWAGE_SECRET to the secret that this backup was made with${whereabouts}.`);
}
