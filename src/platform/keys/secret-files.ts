/** Generated secrets, as the files of a data directory or a backup. */
import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { syncDirectory } from '../blobs/directory-sync.ts';
import { lockFile } from '../database/sqlite/file-lock.ts';
import { errorCode } from '../failures.ts';
import { newId } from '../ids.ts';

/** Only a backup has `secret.next`, while it replaces its snapshot. */
export const SECRET_FILES = ['secret', 'secret.previous', 'secret.next'] as const;
type SecretFile = (typeof SECRET_FILES)[number];

export function newSecret(): string {
  return randomBytes(32).toString('hex');
}

export function readSecret(directory: string, name: SecretFile): string | undefined {
  try {
    return readFileSync(join(directory, name), 'utf8').trim();
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Writes a secret whole and durably, under a name of its own, for `place` to rename. */
async function withDraft(
  directory: string,
  name: SecretFile,
  secret: string,
  place: (draft: string, path: string) => void,
): Promise<void> {
  const path = join(directory, name);
  const draft = `${path}.${newId()}`;
  try {
    await writeFile(draft, `${secret}\n`, { mode: 0o600, flush: true });
    place(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  await syncDirectory(directory);
}

/** Replaces the file or, given no secret, removes it. */
export function saveSecret(directory: string, name: SecretFile, secret: string | undefined): Promise<void> {
  if (secret === undefined) return rm(join(directory, name), { force: true });
  return withDraft(directory, name, secret, renameSync);
}

/** If another process got there first, its secret stays. A hard link would need no lock, but exFAT and many shares have none. */
export function generateFirstSecret(dataDir: string): Promise<void> {
  return withDraft(dataDir, 'secret', newSecret(), (draft, path) => {
    const release = lockFile(`${path}.lock`, `Another process is writing ${path}. Try again.`);
    try {
      if (!existsSync(path)) renameSync(draft, path);
    } finally {
      release();
    }
  });
}
