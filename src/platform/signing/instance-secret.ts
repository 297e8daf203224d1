import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { syncDirectory } from '../blobs/directory-sync.ts';
import type { Database } from '../database/database.ts';
import { readFact, settleFacts } from '../database/instance-facts.ts';
import { errorCode, OperatorError } from '../failures.ts';
import { newId } from '../ids.ts';
import { Signer } from './signer.ts';

export function generatedSecretPath(dataDir: string): string {
  return join(dataDir, 'secret');
}

/** The signer for the given or generated secret, which must be the one that this database was first used with. */
export async function openSigner(
  db: Database,
  dataDir: string,
  givenSecret: string | undefined,
): Promise<Signer> {
  const path = generatedSecretPath(dataDir);
  const isNew = (await readFact(db, 'secret_fingerprint')) === undefined;
  if (givenSecret === undefined && !existsSync(path)) {
    if (!isNew) {
      throw new OperatorError(
        `This database needs the secret that it was made with. Set STOWAGE_SECRET, or put back ${path}.`,
      );
    }
    await saveSecret(dataDir, randomBytes(32).toString('hex'));
  }
  const signer = new Signer(givenSecret ?? (await readSecret(dataDir)));
  if (isNew) await settleFacts(db, { secret_fingerprint: signer.fingerprint, instance_id: newId() });
  if ((await readFact(db, 'secret_fingerprint')) !== signer.fingerprint) {
    const source = givenSecret === undefined ? `The secret in ${path}` : 'STOWAGE_SECRET';
    throw new OperatorError(
      `${source} is not the secret that this database was made with. Set STOWAGE_SECRET to that one.`,
    );
  }
  return signer;
}

export async function readSecret(directory: string): Promise<string> {
  return (await readFile(generatedSecretPath(directory), 'utf8')).trim();
}

/** Writes the generated secret whole and durably. If another process got there first, its secret stays. */
export async function saveSecret(dataDir: string, secret: string): Promise<void> {
  const path = generatedSecretPath(dataDir);
  const draft = `${path}.${newId()}`;
  try {
    await writeFile(draft, `${secret}\n`, { mode: 0o600, flush: true });
    await link(draft, path);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  } finally {
    await rm(draft, { force: true });
  }
  await syncDirectory(dataDir);
}
