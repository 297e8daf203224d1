import pLimit from 'p-limit';
import type { LocatedFiles } from '../../../contract/dashboard/files.ts';
import { type FileInfo, mediaKindOf } from '../../../contract/images.ts';
import { fromJson, toJson } from '../../../platform/database/codec.ts';
import type { Services } from '../../../platform/services.ts';
import { sharedCalls } from '../../../platform/shared-calls.ts';
import { analyze, hasLocation } from '../../media/index.ts';
import { getProject } from '../../projects/index.ts';
import type { StoredFile } from './file-queries.ts';
import { lendFile } from './lend-file.ts';

const DESCRIBED_AT_ONCE = 4;

const workOutOnce = sharedCalls((_id: string, services: Services, file: StoredFile) =>
  workOut(services, file),
);

/** Worked out on first use, and kept. */
export async function infoOf(services: Services, file: StoredFile): Promise<FileInfo> {
  return file.info ? fromJson(file.info) : workOutOnce(file.id, services, file);
}

async function workOut(services: Services, file: StoredFile): Promise<FileInfo> {
  const { info, isFinal } = await lendFile(services, file, (source) => analyze(services, source));
  if (isFinal) {
    await services.db.query
      .updateTable('files')
      .set({ info: toJson(info) })
      .where('id', '=', file.id)
      .where('deleted_at', 'is', null)
      .execute();
  }
  return info;
}

/** The photos and videos that say where they were taken. It reads headers, and decodes nothing. */
export async function filesWithLocation(services: Services, files: StoredFile[]): Promise<LocatedFiles> {
  const isLocated = async (file: StoredFile): Promise<boolean> => {
    const kind = mediaKindOf(file.extension);
    if (kind !== 'raster' && kind !== 'video' && file.extension !== 'dng') return false;
    const known = file.info ? fromJson(file.info).hasLocation : undefined;
    return known ?? lendFile(services, file, (source) => hasLocation(services, source));
  };
  const found = await pLimit(DESCRIBED_AT_ONCE).map(files, isLocated);
  const located: LocatedFiles = { fileIds: [], exposedIds: [] };
  for (const { id, extension, workspace_id, project_id } of files.filter((_, at) => found[at])) {
    const { stripPublicImages } = await getProject(services.db, { workspaceId: workspace_id }, project_id);
    located.fileIds.push(id);
    if (!stripPublicImages || mediaKindOf(extension) === 'video') located.exposedIds.push(id);
  }
  return located;
}
