/** A ZIP is asked for in the dashboard, which checks and records it, and is fetched from the CDN by a signed URL. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { FastifyReply } from 'fastify';
import type { ArchiveGrant, ArchiveRequest } from '../../../contract/dashboard/files.ts';
import { invalid } from '../../../contract/errors.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { Actor, Scope } from '../../../platform/http/routes.ts';
import { MAX_ARCHIVE_FILES, type ZipEntry } from '../../../platform/http/send-zip.ts';
import type { Services } from '../../../platform/services.ts';
import { notingFiles, recordAudit } from '../../audit/index.ts';
import { getProject, latestUrlEpoch } from '../../projects/index.ts';
import { sendCountedZip } from '../../usage/index.ts';
import { checkNotSuspended } from '../../workspaces/index.ts';
import { getFolder, topOf } from '../folders/folder-queries.ts';
import { countFilesInside, folderEntries, selectionEntries } from './archive-entries.ts';
import { findSelected, savedSelection, saveSelection } from './archive-selections.ts';
import { checkNotRevoked, checkSignature } from './download-urls.ts';

const PURPOSE = 'archive-url';
const URL_SECONDS = 300;

interface Archive {
  name: string;
  projectIds: string[];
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
      projectIds: [folder.project_id],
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
  return {
    name: 'files',
    projectIds: [...selection.projectIds],
    countFiles,
    entries: selectionEntries(db, selection),
  };
}

/** The `kind` and `ids` by which a URL names what was asked for. */
async function subjectOf(
  services: Services,
  request: ArchiveRequest,
  { projectIds }: Archive,
): Promise<[string, string]> {
  if ('folderId' in request) return ['folder', request.folderId];
  if ('projectId' in request) return ['project', request.projectId];
  return ['selection', await saveSelection(services, request, projectIds)];
}

async function reopenArchive(db: Executor, workspaceId: string, kind: unknown, id: string): Promise<Archive> {
  if (kind !== 'selection')
    return openArchive(db, { workspaceId }, kind === 'folder' ? { folderId: id } : { projectId: id });
  const { projectIds, ...selected } = await savedSelection(db, id);
  return openArchive(db, { workspaceId, projectIds }, selected);
}

function signedText({ workspace, kind, ids, expires, epoch }: Record<string, unknown>): string {
  return JSON.stringify([workspace, kind, ids, expires, ...(epoch ? [epoch] : [])]);
}

export async function grantArchive(
  services: Services,
  actor: Actor,
  request: ArchiveRequest,
): Promise<ArchiveGrant> {
  const { db, clock, signer, settings } = services;
  const archive = await openArchive(db, actor, request);
  const fileCount = await archive.countFiles();
  if (fileCount > MAX_ARCHIVE_FILES) {
    throw invalid(
      Object.keys(request)[0] ?? 'request',
      'A ZIP may hold at most 100,000 files. Download the folders inside one by one.',
    );
  }
  const [kind, ids] = await subjectOf(services, request, archive);
  await recordAudit(services, db, actor, {
    action: 'file.exported',
    targetId: kind === 'selection' ? undefined : ids,
    summary: `Downloaded ${fileCount === 1 ? 'a file' : `${fileCount} files`} as a ZIP`,
  });
  const epoch = await latestUrlEpoch(db, archive.projectIds);
  const grant = {
    workspace: actor.workspaceId,
    kind,
    ids,
    ...(epoch > 0 && { epoch: String(epoch) }),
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
  await checkNotSuspended(services.db, String(query.workspace));
  const { name, entries, projectIds } = await reopenArchive(
    services.db,
    String(query.workspace),
    query.kind,
    String(query.ids),
  );
  checkNotRevoked(query, await latestUrlEpoch(services.db, projectIds));
  const holder = { workspaceId: String(query.workspace), address: reply.request.ip };
  await sendCountedZip(
    services,
    reply,
    { workspace_id: holder.workspaceId, project_id: projectIds[0] ?? '' },
    `${name.replace(/[/\\]/g, '_')}.zip`,
    notingFiles(services, holder, entries),
  );
}
