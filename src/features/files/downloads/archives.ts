/** A ZIP is asked for in the dashboard, which checks and records it, and is fetched from the CDN by a signed URL. */
import type { FastifyReply } from 'fastify';
import type { ArchiveRequest } from '../../../contract/dashboard/files.ts';
import { invalid } from '../../../contract/errors.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { Actor, Scope } from '../../../platform/http/routes.ts';
import { MAX_ARCHIVE_FILES, sendZip, type ZipEntry } from '../../../platform/http/send-zip.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit } from '../../audit/index.ts';
import { getProject } from '../../projects/index.ts';
import { getFolder, topOf } from '../folders/folder-queries.ts';
import { getFiles } from '../library/file-queries.ts';
import { countFilesInside, folderEntries, selectionEntries } from './archive-entries.ts';
import { checkSignature } from './download-urls.ts';

const PURPOSE = 'archive-url';
const URL_SECONDS = 300;

type Kind = 'files' | 'folder' | 'project';

interface Archive {
  name: string;
  countFiles(): Promise<number>;
  entries: Iterable<ZipEntry> | AsyncIterable<ZipEntry>;
}

async function openArchive(db: Executor, scope: Scope, kind: Kind, ids: string): Promise<Archive> {
  if (kind === 'files') {
    const files = await getFiles(db, scope, ids.split('.'));
    return { name: 'files', countFiles: async () => files.length, entries: selectionEntries(files) };
  }
  const folder =
    kind === 'folder'
      ? await getFolder(db, scope, ids)
      : { ...topOf(ids), name: (await getProject(db, scope, ids)).name };
  return {
    name: folder.name,
    countFiles: () => countFilesInside(db, folder),
    entries: folderEntries(db, folder, ''),
  };
}

function subjectOf(request: ArchiveRequest): [Kind, string] {
  if ('fileIds' in request) return ['files', request.fileIds.join('.')];
  return 'folderId' in request ? ['folder', request.folderId] : ['project', request.projectId];
}

function signedText({ workspace, kind, ids, expires }: Record<string, unknown>): string {
  return JSON.stringify([workspace, kind, ids, expires]);
}

export async function grantArchive(
  services: Services,
  actor: Actor,
  request: ArchiveRequest,
): Promise<{ url: string; expiresIn: number; fileCount: number }> {
  const { db, clock, signer, settings } = services;
  const [kind, ids] = subjectOf(request);
  const fileCount = await (await openArchive(db, actor, kind, ids)).countFiles();
  if (fileCount > MAX_ARCHIVE_FILES) {
    throw invalid(
      `${kind}Id`,
      'A ZIP may hold at most 100,000 files. Download the folders inside one by one.',
    );
  }
  await recordAudit(services, db, actor, {
    action: 'file.exported',
    targetId: kind === 'files' ? undefined : ids,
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
  const { name, entries } = await openArchive(services.db, scope, query.kind as Kind, String(query.ids));
  await sendZip(services, reply, `${name.replace(/[/\\]/g, '_')}.zip`, entries);
}
