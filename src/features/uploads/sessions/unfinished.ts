/** A project's uploads that have not become files: those under way, and those that failed. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { SelectQueryBuilder } from 'kysely';
import { BATCH_SIZE } from '../../../platform/database/batches.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { Tables } from '../../../platform/database/tables/index.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';

const COLUMNS = ['id', 'file_id', 'original_name', 'metadata', 'folder_id', 'ended_at'] as const;
export type UnfinishedUpload = Pick<SessionRow, (typeof COLUMNS)[number]>;

interface InProject {
  workspaceId: string;
  projectId: string;
}

export function sessionsUnderWay(
  db: Executor,
  { workspaceId, projectId }: InProject,
): SelectQueryBuilder<Tables, 'upload_sessions', object> {
  return db.query
    .selectFrom('upload_sessions')
    .where('workspace_id', '=', workspaceId)
    .where('project_id', '=', projectId)
    .where('ended_at', 'is', null);
}

export async function findUnfinished(
  db: Executor,
  project: InProject,
  matches: (upload: UnfinishedUpload) => boolean,
): Promise<UnfinishedUpload[]> {
  // First, so that one that fails meanwhile is not missed.
  const found = (await sessionsUnderWay(db, project).select(COLUMNS).execute()).filter(matches);
  const failed = db.query
    .selectFrom('upload_sessions')
    .select(COLUMNS)
    .where('project_id', '=', project.projectId)
    .where('failure_reason', 'is not', null)
    .orderBy('id')
    .limit(BATCH_SIZE);
  for (let after: string | undefined = ''; after !== undefined; ) {
    const batch: UnfinishedUpload[] = await failed.where('id', '>', after).execute();
    found.push(...batch.filter(matches));
    after = batch[BATCH_SIZE - 1]?.id;
    // SQLite answers without a turn of the event loop.
    await nextTurn();
  }
  return [...new Map(found.map((upload) => [upload.id, upload])).values()];
}

/** The folders that uploads under way are bound for by id. */
export async function foldersAwaitingUploads(db: Executor, project: InProject): Promise<Set<string>> {
  const rows = await sessionsUnderWay(db, project).select('folder_id').distinct().execute();
  return new Set(rows.flatMap((row) => row.folder_id ?? []));
}
