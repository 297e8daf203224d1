import { fileTypeOf } from '../../../contract/file-types.ts';
import type { FileObject, FileRecord } from '../../../contract/schemas/files.ts';
import { isoTime } from '../../../platform/clock.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { Services } from '../../../platform/services.ts';
import { publicUrl, signedUrl } from '../downloads/download-urls.ts';
import type { FoundFile, StoredFile } from './file-queries.ts';

const URL_SECONDS = 3600;

export function pathOf({ project_id, id, folder_path, name }: StoredFile): string {
  return `projects/${project_id}/files/${id}/${folder_path === null ? '' : `${folder_path}/`}${name}`;
}

/** The URL of a file object, good from now. */
export function freshUrl(
  services: Services,
  { id, url_epoch = 0 }: { id: string; url_epoch?: number },
  isPublic: boolean,
): Pick<FileObject, 'url' | 'urlExpiresAt'> {
  if (isPublic) return { url: publicUrl(services, id), urlExpiresAt: null };
  const { url, expiresAt } = signedUrl(services, { id, url_epoch }, URL_SECONDS);
  return { url, urlExpiresAt: isoTime(expiresAt) };
}

export function toFileObject(services: Services, file: FoundFile): FileObject {
  return Object.assign(toEventFile(file), freshUrl(services, file, file.is_public === 1));
}

/** Without its URL, which each delivery signs afresh. */
export function toEventFile(file: StoredFile): FileObject {
  return {
    fileId: file.id,
    projectId: file.project_id,
    path: pathOf(file),
    name: file.name,
    mimeType: fileTypeOf(file.extension).mime,
    sizeBytes: file.size_bytes,
    url: '',
    urlExpiresAt: null,
    isPublic: file.is_public === 1,
    partlyScanned: file.partly_scanned === 1 || undefined,
    metadata: file.metadata ? fromJson(file.metadata) : undefined,
    info: file.info ? fromJson(file.info) : undefined,
  };
}

export function toFileRecord(services: Services, file: StoredFile): FileRecord {
  return {
    id: file.id,
    workspaceId: file.workspace_id,
    projectId: file.project_id,
    name: file.name,
    originalName: file.original_name,
    path: pathOf(file),
    mimeType: fileTypeOf(file.extension).mime,
    sizeBytes: file.size_bytes,
    sha256: file.sha256,
    category: file.category,
    status: 'COMPLETED',
    isPublic: file.is_public === 1,
    publicUrl: file.is_public ? publicUrl(services, file.id) : null,
    uploadedVia: file.uploaded_via,
    scannedBy: fromJson(file.scanned_by),
    partlyScanned: file.partly_scanned === null ? null : file.partly_scanned === 1,
    metadata: file.metadata ? fromJson(file.metadata) : undefined,
    info: file.info ? fromJson(file.info) : undefined,
    createdAt: isoTime(file.created_at),
    updatedAt: isoTime(file.updated_at),
  };
}

/** The members that every event about this file has. */
export function eventOrigin(file: StoredFile): {
  workspaceId: string;
  projectId: string;
  source: StoredFile['uploaded_via'];
} {
  return { workspaceId: file.workspace_id, projectId: file.project_id, source: file.uploaded_via };
}
