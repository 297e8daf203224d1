/**
 * An export first writes its whole manifest, and then fetches each file that is not there yet. So the same command
 * resumes it, and an unfinished export cannot pass for a finished one when it is uploaded.
 */
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { FileRecord } from '../../../../sdk/src/management.ts';
import { OperatorError } from '../../../platform/failures.ts';
import { ZipNames } from '../../../platform/http/zip-names.ts';
import { printJson, printLine, printNote } from '../../terminal.ts';
import { checkedBytes, WrongDigestError } from '../download.ts';
import { MANIFEST_NAME, type ManifestEntry, readManifest, writeManifest } from '../manifest.ts';
import { pathInProject } from '../remote-folders.ts';
import { digestOf } from '../upload-one.ts';
import {
  type Client,
  chosenProject,
  describeFailure,
  ENDS_THE_RUN,
  type Failure,
  withManagement,
} from '../with-client.ts';
import { type SelectFlags, selectedFiles } from './select.ts';

/** Holds what is half fetched. It is there only while the export is unfinished. */
const UNFINISHED = '.unfinished';

export interface ExportFlags extends SelectFlags {
  concurrency: number;
}

type Exported = ManifestEntry & Pick<FileRecord, 'id' | 'sizeBytes'>;

async function earlierEntries(folder: string, projectId: string): Promise<ManifestEntry[]> {
  const names = existsSync(folder) ? await readdir(folder) : [];
  if (!names.includes(MANIFEST_NAME)) {
    if (!names.includes('files')) return [];
    throw new OperatorError(
      `${join(folder, 'files')} exists and is not from an export. Choose another folder.`,
    );
  }
  const entries = await readManifest(join(folder, MANIFEST_NAME));
  if (entries.every((entry) => entry.projectId === projectId)) return entries;
  throw new OperatorError(`${folder} holds an export of another project. Choose another folder.`);
}

/** A file keeps the place that an earlier run gave it, and no other file gets that place. */
async function plan(
  files: AsyncIterable<FileRecord>,
  earlier: ManifestEntry[],
): Promise<Map<string, Exported>> {
  const fold = (path: string): string => path.toLowerCase().normalize();
  const places = new Map(earlier.map(({ id, savedAs }) => [id, savedAs]));
  const taken = new Set(earlier.map(({ savedAs }) => fold(savedAs)));
  const names = new ZipNames();
  for (const { path } of earlier) names.folder(`files/${dirname(path)}`.replace(/\/\.$/, ''));

  const entries = new Map<string, Exported>();
  for await (const file of files) {
    const { id, projectId, originalName, mimeType, sizeBytes, sha256, isPublic, metadata, createdAt } = file;
    const path = pathInProject(file);
    let savedAs = places.get(id);
    while (savedAs === undefined) {
      const free = names.file(`files/${path}`);
      if (!taken.has(fold(free))) savedAs = free;
    }
    places.set(id, savedAs);
    entries.set(id, {
      id,
      projectId,
      path,
      savedAs,
      originalName,
      mimeType,
      sizeBytes,
      sha256,
      isPublic,
      metadata,
      createdAt,
    });
  }
  return entries;
}

/** Carries on from the bytes that an earlier run left. */
async function fetchInto(client: Client, partial: string, file: Exported): Promise<void> {
  const hash = createHash('sha256');
  const offset = (await stat(partial).catch(() => null))?.size ?? 0;
  if (offset > 0)
    for await (const bytes of createReadStream(partial, { signal: client.signal })) hash.update(bytes);
  try {
    const bytes = checkedBytes(client, { ...file, name: file.path }, { offset, hash });
    await pipeline(bytes, createWriteStream(partial, { flags: 'a' }));
  } catch (error) {
    if (!(error instanceof WrongDigestError)) throw error;
    await rm(partial, { force: true });
    if (offset === 0) throw error;
    await fetchInto(client, partial, file);
  }
}

async function exportOne(client: Client, folder: string, file: Exported): Promise<'saved' | 'present'> {
  const target = join(folder, file.savedAs);
  const isWhole = (await stat(target).catch(() => null))?.size === file.sizeBytes;
  if (isWhole && (await digestOf(target, client.signal)) === file.sha256) return 'present';
  const partial = join(folder, UNFINISHED, encodeURIComponent(file.id));
  await fetchInto(client, partial, file);
  await mkdir(dirname(target), { recursive: true });
  await rename(partial, target);
  return 'saved';
}

export function exportFiles(folder: string, flags: ExportFlags): Promise<void> {
  return withManagement(async (client) => {
    const { management, signal, bars } = client;
    const project = await chosenProject(management, flags.project, signal);
    const earlier = await earlierEntries(folder, project);
    const files = await plan(selectedFiles(management, { ...flags, project }, signal), earlier);
    // What an earlier run saved stays, although it has since been deleted or is no longer chosen.
    const kept = earlier.filter(
      ({ id = '', savedAs }) => !files.has(id) && existsSync(join(folder, savedAs)),
    );
    const manifest = join(folder, MANIFEST_NAME);
    const saveManifest = (): Promise<void> =>
      writeManifest(manifest, join(folder, UNFINISHED, MANIFEST_NAME), [...kept, ...files.values()]);
    await mkdir(join(folder, UNFINISHED), { recursive: true });
    await saveManifest();

    const counts = { saved: 0, present: 0, kept: kept.length, deleted: 0 };
    const failed: { fileId: string; path: string; error: Failure }[] = [];
    const queue = files.values();
    let stopped = false;
    const work = async (): Promise<void> => {
      for (const file of queue) {
        if (stopped || signal.aborted) return;
        const outcome = await exportOne(client, folder, file).catch(describeFailure);
        if (typeof outcome === 'string') counts[outcome]++;
        else if (outcome.code === 'NOT_FOUND' && (await isDeleted(client, file.id))) {
          files.delete(file.id);
          counts.deleted++;
        } else if (!signal.aborted) {
          failed.push({ fileId: file.id, path: file.path, error: outcome });
          stopped ||= ENDS_THE_RUN.has(outcome.code) || outcome.code === 'ENOSPC';
          if (!flags.json) bars.above(() => printNote(`Failed  ${file.path}: ${outcome.message}`));
        }
      }
    };
    await Promise.all(Array.from({ length: flags.concurrency }, work));
    if (counts.deleted > 0) await saveManifest();

    const missing = files.size - counts.saved - counts.present;
    if (missing === 0) await rm(join(folder, UNFINISHED), { recursive: true });
    else process.exitCode = 1;
    bars.above(() =>
      flags.json
        ? printJson({ manifest, ...counts, missing, failed })
        : printSummary(manifest, counts, missing),
    );
  });
}

/** A 404 for the bytes alone could be a proxy's, and must not take a file out of the manifest. */
function isDeleted({ stowage, signal }: Client, id: string): Promise<boolean> {
  return stowage.getFile(id, { signal }).then(
    () => false,
    (error: unknown) => describeFailure(error).code === 'NOT_FOUND',
  );
}

function printSummary(
  manifest: string,
  counts: Record<'saved' | 'present' | 'kept' | 'deleted', number>,
  missing: number,
): void {
  const parts = [
    `${counts.saved} saved`,
    counts.present && `${counts.present} already there`,
    counts.kept && `${counts.kept} kept from an earlier export`,
    counts.deleted && `${counts.deleted} deleted meanwhile`,
  ];
  printLine(`${parts.filter(Boolean).join(', ')}. The manifest is ${manifest}`);
  if (missing > 0)
    printNote(`The export is unfinished, with ${missing} to go. Run the same command to resume it.`);
}
