/** A ZIP is asked for in the dashboard, which checks and records it, and is fetched from the CDN by a signed URL. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FastifyReply } from 'fastify';
import type { ArchiveGrant, ArchiveRequest } from '../../../contract/dashboard/files.ts';
import { invalid } from '../../../contract/errors.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { Actor, Scope } from '../../../platform/http/routes.ts';
import { MAX_ARCHIVE_FILES, sendZip, type ZipEntry } from '../../../platform/http/send-zip.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit } from '../../audit/index.ts';
import { getProject } from '../../projects/index.ts';
import { getFolder, topOf } from '../folders/folder-queries.ts';
import { countFilesInside, folderEntries, selectionEntries } from './archive-entries.ts';
import { findSelected, savedSelection, saveSelection } from './archive-selections.ts';
import { checkSignature } from './download-urls.ts';

const PURPOSE = 'archive-url';
const URL_SECONDS = 300;

interface Archive {
  name: string;
  countFiles(): Promise<number>;
  entries: AsyncIterable<ZipEntry>;
}

async function openArchive(db: Executor, scope: Scope, request: ArchiveRequest): Promise<Archive> {
  if ('folderId' in request || 'projectId' in request) {
    const folder =
      'folderId' in request
        ? await getFolder(db, scope, request.folderId)
        : { ...topOf(request.projectId), name: (await getProject(db, scope, request.projectId)).name };
    return {
      name: folder.name,
      countFiles: () => countFilesInside(db, folder),
      entries: folderEntries(db, folder, ''),
    };
  }
  const selection = await findSelected(db, scope, request);
  async function countFiles(): Promise<number> {
    let count = selection.files.length;
    for (const folder of selection.folders) {
      if (count <= MAX_ARCHIVE_FILES) count += await countFilesInside(db, folder);
      await nextTurn();
    }
    return count;
  }
  return { name: 'files', countFiles, entries: selectionEntries(db, selection) };
}

/** The `kind` and `ids` by which a URL names what was asked for. */
async function subjectOf(services: Services, request: ArchiveRequest): Promise<[string, string]> {
  if ('folderId' in request) return ['folder', request.folderId];
  if ('projectId' in request) return ['project', request.projectId];
  return ['selection', await saveSelection(services, request)];
}

async function requestOf(db: Executor, kind: unknown, id: string): Promise<ArchiveRequest> {
  if (kind === 'folder') return { folderId: id };
  return kind === 'project' ? { projectId: id } : savedSelection(db, id);
}

function signedText({ workspace, kind, ids, expires }: Record<string, unknown>): string {
  return JSON.stringify([workspace, kind, ids, expires]);
}

export async function grantArchive(
  services: Services,
  actor: Actor,
  request: ArchiveRequest,
): Promise<ArchiveGrant> {
  const { db, clock, signer, settings } = services;
  const fileCount = await (await openArchive(db, actor, request)).countFiles();
  if (fileCount > MAX_ARCHIVE_FILES) {
    throw invalid(
      Object.keys(request)[0] ?? 'request',
      'A ZIP may hold at most 100,000 files. Download the folders inside one by one.',
    );
  }
  const [kind, ids] = await subjectOf(services, request);
  await recordAudit(services, db, actor, {
    action: 'file.exported',
    targetId: kind === 'selection' ? undefined : ids,
    summary: `Downloaded ${fileCount === 1 ? 'a file' : `${fileCount} files`} as a ZIP`,
  });
  const grant = {
    workspace: actor.workspaceId,
    kind,
    ids,
    expires: String(Math.floor(clock.now() / 1000) + URL_SECONDS),
  };
  const query = new URLSearchParams({ ...grant, signature: signer.sign(PURPOSE, signedText(grant)) });
  return { url: `${settings.cdnUrl}/v1/archives?${query}`, expiresIn: URL_SECONDS, fileCount };
}

export async function sendArchive(
  services: Services,
  reply: FastifyReply,
  query: Record<string, unknown>,
): Promise<void> {
  checkSignature(services, PURPOSE, signedText(query), query);
  const scope = { workspaceId: String(query.workspace) };
  const request = await requestOf(services.db, query.kind, String(query.ids));
  const { name, entries } = await openArchive(services.db, scope, request);
  await sendZip(services, reply, `${name.replace(/[/\\]/g, '_')}.zip`, entries);
}
