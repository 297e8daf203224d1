import { isLostBlob } from '../../../platform/blobs/blob-store.ts';
import { errorMessage, UnavailableError } from '../../../platform/failures.ts';
import type { Services } from '../../../platform/services.ts';
import { isLiveProject } from '../../projects/index.ts';
import { findFile, type StoredFile, storedFiles } from '../library/file-queries.ts';
import { quarantineFile } from './quarantine.ts';

export interface Rescanned {
  fileId: string;
  workspaceId: string;
  /** `released`: it is still refused for the reason that an admin overruled. `gone`: it was deleted or held meanwhile. */
  outcome: 'clean' | 'quarantined' | 'released' | 'unscanned' | 'gone';
  reason?: string;
}

export interface RescanOptions {
  /** Only files that were uploaded at or after this time. */
  since?: number;
  /** Files are taken in the order of their ids, from after this one. */
  after?: string;
  atOnce: number;
  /** Whom the audit log names. */
  label: string;
}

/** What each scanner holds against the file, and why any could not say. An outage throws. */
async function examine(
  { blobs, scanners, metrics }: Services,
  file: StoredFile,
): Promise<{ findings: string[]; doubts: string[] }> {
  const { workspace_id: workspaceId, size_bytes: size, sha256, extension } = file;
  const [findings, doubts]: [string[], string[]] = [[], []];
  const copy = await blobs.localCopy({ key: file.blob_key ?? '', size });
  try {
    for (const scanner of scanners) {
      try {
        const verdict = await scanner.scan({ workspaceId, path: copy.path, size, sha256, extension });
        metrics.scanned(scanner.name, verdict.outcome);
        if (verdict.outcome !== 'clean')
          (verdict.outcome === 'malware' ? findings : doubts).push(verdict.reason);
      } catch (error) {
        metrics.scanned(scanner.name, 'error');
        if (error instanceof UnavailableError) throw error;
        doubts.push(errorMessage(error));
      }
    }
  } finally {
    await copy.release();
  }
  return { findings, doubts };
}

/** Only a finding quarantines. A file that cannot be read or scanned now was cleared once, and stays. */
async function rescanFile(services: Services, file: StoredFile, label: string): Promise<Rescanned> {
  const about = { fileId: file.id, workspaceId: file.workspace_id };
  const { findings, doubts } = await examine(services, file).catch((error: unknown) => {
    if (!isLostBlob(error)) throw error;
    return { findings: [], doubts: ['Its stored bytes are missing or damaged. Run `stowage verify`.'] };
  });
  if (findings.length > 0) {
    const reason = findings.join(' ');
    if (reason === file.finding) return { ...about, outcome: 'released', reason };
    const actor = { workspaceId: file.workspace_id, userId: null, label, address: null };
    return {
      ...about,
      outcome: (await quarantineFile(services, actor, file.id, reason)) ? 'quarantined' : 'gone',
      reason,
    };
  }
  if (doubts.length === 0) return { ...about, outcome: 'clean' };
  return {
    ...about,
    outcome: (await findFile(services.db, file.id)) ? 'unscanned' : 'gone',
    reason: doubts.join(' '),
  };
}

function filesToRescan({ db }: Services, since = 0): ReturnType<typeof storedFiles> {
  return storedFiles(db).where('created_at', '>=', since).where(isLiveProject('files.project_id'));
}

export async function countToRescan(services: Services, since?: number): Promise<number> {
  const { count } = await filesToRescan(services, since)
    .clearSelect()
    .select(({ fn }) => fn.countAll().as('count'))
    .executeTakeFirstOrThrow();
  return Number(count);
}

/** Scans stored files again, and tells of each. It throws when a scanner, the store or the database is down. */
export async function* rescan(
  services: Services,
  { since, after = '', atOnce, label }: RescanOptions,
): AsyncGenerator<Rescanned> {
  if (services.scanners.length === 0) throw new Error('This process has no scanner.');
  await Promise.all(services.scanners.map((scanner) => scanner.check()));
  for (let last: string | undefined = after; last !== undefined; ) {
    const files: StoredFile[] = await filesToRescan(services, since)
      .where('id', '>', last)
      .orderBy('id')
      .limit(atOnce)
      .execute();
    const results = await Promise.allSettled(files.map((file) => rescanFile(services, file, label)));
    for (const result of results) if (result.status === 'fulfilled') yield result.value;
    for (const result of results) if (result.status === 'rejected') throw result.reason;
    last = files.at(-1)?.id;
  }
}
