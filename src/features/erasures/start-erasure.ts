/**
 * An erasure notes the ids of all that matches at the moment that it is asked for. So its count is exact, what is
 * uploaded afterwards is safe from it, and the values that chose a person are never stored.
 */
import { type Expression, sql } from 'kysely';
import type { Erasure, NewErasure } from '../../contract/dashboard/erasures.ts';
import { invalid } from '../../contract/errors.ts';
import { parsePath } from '../../contract/file-names.ts';
import type { Metadata } from '../../contract/schemas/files.ts';
import { BATCH_SIZE } from '../../platform/database/batches.ts';
import { fromJson, toFlag } from '../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../platform/database/database.ts';
import type { ErasureItemRow, ErasureRow } from '../../platform/database/tables/erasures.ts';
import type { Actor } from '../../platform/http/routes.ts';
import { newId } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';
import { filesWithMetadata, folderAtPath, keptFiles, pairHashes, treeOf } from '../files/index.ts';
import { getProject } from '../projects/index.ts';
import { findUnfinished, type UnfinishedUpload } from '../uploads/index.ts';
import { findGoneInLog } from '../webhooks/index.ts';
import { toErasure } from './erasure-queries.ts';
import { ERASE } from './run-erasure.ts';

interface Matches {
  /** Subqueries that give an `id`. */
  files?: Expression<unknown>;
  folders?: Expression<unknown>;
  matchesUpload(upload: UnfinishedUpload): boolean;
  /** For a file as an event told of it. */
  matchesLogged(file: { metadata?: Metadata; path?: string; originalName?: string }): boolean;
}

async function byMetadata(db: Executor, actor: Actor, projectId: string, wanted: Metadata): Promise<Matches> {
  const pairs = Object.entries(wanted);
  const hashes = await pairHashes(db, actor.workspaceId, pairs);
  const hasPairs = (own: Metadata = {}): boolean => pairs.every(([key, value]) => own[key] === value);
  return {
    files: filesWithMetadata(db, hashes).where('project_id', '=', projectId),
    matchesUpload: ({ metadata }) => hasPairs(metadata ? fromJson(metadata) : {}),
    matchesLogged: ({ metadata }) => hasPairs(metadata),
  };
}

async function byFolder(db: Executor, projectId: string, path: string): Promise<Matches> {
  const segments = parsePath(path, 'folderPath');
  if (segments.length === 0)
    throw invalid('folderPath', 'Name a folder. To erase all that a project holds, delete the project.');
  const prefix = `${segments.join('/').normalize()}/`;
  // An upload that is bound for a folder by its id goes wherever that folder has been moved.
  const isNamedInside = ({ original_name, folder_id, ended_at }: UnfinishedUpload): boolean =>
    original_name.normalize().startsWith(prefix) && (folder_id === null || ended_at !== null);
  // An event's path is `projects/<id>/files/<id>/<folders>/<name>`.
  const matchesLogged: Matches['matchesLogged'] = (file) =>
    (file.path?.split('/').slice(4).join('/') ?? file.originalName ?? '').normalize().startsWith(prefix);

  const folder = await folderAtPath(db, projectId, segments);
  if (folder === undefined) return { matchesUpload: isNamedInside, matchesLogged };
  const folders = treeOf(folder);
  const { rows } = await sql<{ id: string }>`select id from ${folders} as inside`.execute(db.query);
  const folderIds = new Set<string | null>(rows.map(({ id }) => id));
  return {
    folders,
    files: keptFiles(db)
      .clearSelect()
      .select('id')
      .where('project_id', '=', projectId)
      .where('folder_id', 'in', folders),
    matchesUpload: (upload) => folderIds.has(upload.folder_id) || isNamedInside(upload),
    matchesLogged,
  };
}

async function countOf(db: Executor, ids: Expression<unknown> | undefined): Promise<number> {
  if (ids === undefined) return 0;
  const { rows } = await sql<{ count: number }>`select count(*) as count from ${ids} as matched`.execute(
    db.query,
  );
  return Number(rows[0]?.count);
}

/** Resolves to their number. */
async function noteItems(
  tx: Transaction,
  erasureId: string,
  kind: ErasureItemRow['kind'],
  ids: Expression<unknown> | undefined,
): Promise<number> {
  if (ids === undefined) return 0;
  const { numAffectedRows } = await sql`
    insert into erasure_items (erasure_id, item_id, kind) select ${erasureId}, id, ${kind} from ${ids} as matched
  `.execute(tx.query);
  return Number(numAffectedRows);
}

async function noteEach(tx: Transaction, items: ErasureItemRow[]): Promise<void> {
  for (let at = 0; at < items.length; at += BATCH_SIZE) {
    await tx.query
      .insertInto('erasure_items')
      .values(items.slice(at, at + BATCH_SIZE))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

export async function startErasure(services: Services, actor: Actor, wanted: NewErasure): Promise<Erasure> {
  const { db, clock, queue } = services;
  const { projectId, metadata, folderPath = '', dryRun } = wanted;
  const project = await getProject(db, actor, projectId);
  const { files, folders, matchesUpload, matchesLogged } = await (metadata
    ? byMetadata(db, actor, projectId, metadata)
    : byFolder(db, projectId, folderPath));
  // Before the files, so that an upload that completes meanwhile is found as one or the other.
  const uploads = await findUnfinished(db, { workspaceId: actor.workspaceId, projectId }, matchesUpload);
  const traces = dryRun ? [] : [...(await findGoneInLog(db, projectId, matchesLogged))];

  const now = clock.now();
  const row: ErasureRow = {
    id: newId(),
    workspace_id: actor.workspaceId,
    project_id: projectId,
    matched_by: metadata ? 'metadata' : 'folderPath',
    is_dry_run: toFlag(dryRun),
    file_count: dryRun ? await countOf(db, files) : 0,
    upload_count: uploads.length,
    removed_up_to: '',
    created_at: now,
    removed_at: null,
    done_at: dryRun ? now : null,
  };
  await db.transaction(async (tx) => {
    if (!dryRun) {
      row.file_count = await noteItems(tx, row.id, 'file', files);
      await noteItems(tx, row.id, 'folder', folders);
      await noteEach(tx, [
        ...uploads.map(({ id, file_id }) => ({
          erasure_id: row.id,
          item_id: file_id,
          kind: 'file' as const,
          upload_id: id,
        })),
        ...traces.map((id) => ({ erasure_id: row.id, item_id: id, kind: 'trace' as const, upload_id: null })),
      ]);
      await queue.enqueue(tx, ERASE, { erasureId: row.id }, { group: actor.workspaceId });
      const count = row.file_count === 1 ? 'a file' : `${row.file_count} files`;
      const summary = `Asked to erase ${count} by ${metadata ? 'metadata' : 'folder'} in the project "${project.name}"`;
      await recordAudit(services, tx, actor, { action: 'erasure.started', targetId: row.id, summary });
    }
    await tx.query.insertInto('erasures').values(row).execute();
  });
  return toErasure(row);
}
