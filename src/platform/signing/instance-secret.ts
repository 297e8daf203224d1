import { randomBytes } from 'node:crypto';
import { existsSync, renameSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { syncDirectory } from '../blobs/directory-sync.ts';
import type { Database } from '../database/database.ts';
import { readFact, settleFacts } from '../database/instance-facts.ts';
import { lockFile } from '../database/sqlite/file-lock.ts';
import { OperatorError } from '../failures.ts';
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
    await generateSecret(dataDir);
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

/** Writes a secret whole and durably, under a name of its own, for `place` to rename. */
async function withDraft(
  directory: string,
  secret: string,
  place: (draft: string, path: string) => void,
): Promise<void> {
  const path = generatedSecretPath(directory);
  const draft = `${path}.${newId()}`;
  try {
    await writeFile(draft, `${secret}\n`, { mode: 0o600, flush: true });
    place(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  await syncDirectory(directory);
}

/** Replaces any secret that the directory holds. */
export function saveSecret(directory: string, secret: string): Promise<void> {
  return withDraft(directory, secret, renameSync);
}

/** If another process got there first, its secret stays. A hard link would need no lock, but exFAT and many shares have none. */
function generateSecret(dataDir: string): Promise<void> {
  return withDraft(dataDir, randomBytes(32).toString('hex'), (draft, path) => {
    const release = lockFile(`${path}.lock`, `Another process is writing ${path}. Try again.`);
    try {
      if (!existsSync(path)) renameSync(draft, path);
    } finally {
      release();
    }
  });
}
