/**
 * A backup is a directory:
 *
 *   backup.json   its format, and when the snapshot was taken
 *   snapshot.db   the database, replaced only once all its blobs are here
 *   blobs/        under their keys
 *   secret        if the installation generated its own; until it is retired, `secret.previous` too
 */
import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { syncDirectory } from '../../platform/blobs/directory-sync.ts';
import { OperatorError } from '../../platform/failures.ts';

const FORMAT = 1;

export interface Manifest {
  format: number;
  instanceId: string;
  stowageVersion: string;
  /** Null until the first backup has finished. */
  takenAt: string | null;
}

export function backupPaths(
  directory: string,
): Record<'manifest' | 'snapshot' | 'blobs' | 'temporary', string> {
  return {
    manifest: join(directory, 'backup.json'),
    snapshot: join(directory, 'snapshot.db'),
    blobs: join(directory, 'blobs'),
    temporary: join(directory, 'tmp'),
  };
}

export async function readManifest(directory: string): Promise<Manifest | undefined> {
  const path = backupPaths(directory).manifest;
  if (!existsSync(path)) return undefined;
  const manifest = await readFile(path, 'utf8')
    .then((text): Partial<Manifest> | null => JSON.parse(text))
    .catch(() => null);
  if (manifest?.format === FORMAT) return manifest as Manifest;
  throw new OperatorError(`${path} is damaged, unreadable, or from a newer version of Stowage.`);
}

export async function writeManifest(directory: string, manifest: Omit<Manifest, 'format'>): Promise<void> {
  const path = backupPaths(directory).manifest;
  await writeFile(`${path}.partial`, `${JSON.stringify({ format: FORMAT, ...manifest }, null, 2)}\n`, {
    mode: 0o600,
    flush: true,
  });
  await rename(`${path}.partial`, path);
  await syncDirectory(directory);
}
