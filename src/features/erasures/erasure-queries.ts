import type { Erasure, ErasureQuery } from '../../contract/dashboard/erasures.ts';
import { notFound } from '../../contract/errors.ts';
import type { Page } from '../../contract/schemas/common.ts';
import { isoTime } from '../../platform/clock.ts';
import type { Executor } from '../../platform/database/database.ts';
import { readCursor, toPage } from '../../platform/database/pages.ts';
import type { ErasureRow } from '../../platform/database/tables/erasures.ts';
import { inScope, type Scope } from '../../platform/http/routes.ts';
import { getProject } from '../projects/index.ts';

export function toErasure(row: ErasureRow): Erasure {
  return {
    id: row.id,
    projectId: row.project_id,
    matchedBy: row.matched_by,
    dryRun: row.is_dry_run === 1,
    status: row.done_at === null ? 'running' : 'done',
    fileCount: row.file_count,
    uploadCount: row.upload_count,
    createdAt: isoTime(row.created_at),
    doneAt: isoTime(row.done_at),
  };
}

export function findErasure(db: Executor, id: string): Promise<ErasureRow | undefined> {
  return db.query.selectFrom('erasures').selectAll().where('id', '=', id).executeTakeFirst();
}

export async function getErasure(db: Executor, scope: Scope, id: string): Promise<Erasure> {
  const row = await findErasure(db, id);
  if (row === undefined || !inScope(scope, row)) throw notFound('erasure');
  return toErasure(row);
}

/** Newest first, without dry runs. */
export async function listErasures(
  db: Executor,
  scope: Scope,
  { projectId, limit, cursor }: ErasureQuery,
): Promise<Page<Erasure>> {
  await getProject(db, scope, projectId);
  const [before] = readCursor<[string]>(cursor, 'string') ?? [];
  const erasures = db.query
    .selectFrom('erasures')
    .selectAll()
    .where('project_id', '=', projectId)
    .where('is_dry_run', '=', 0)
    .orderBy('id', 'desc')
    .limit(limit + 1);
  const rows = await (before ? erasures.where('id', '<', before) : erasures).execute();
  return toPage(rows, limit, (row) => [row.id], toErasure);
}
