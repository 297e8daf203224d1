import { type SelectQueryBuilder, sql } from 'kysely';
import { notFound } from '../../../contract/errors.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { FileRow } from '../../../platform/database/tables/files.ts';
import type { Tables } from '../../../platform/database/tables/index.ts';
import { inScope, type Scope } from '../../../platform/http/routes.ts';
import { isLiveProject, projectSetting, urlEpochOf } from '../../projects/index.ts';
import { isSuspendedSql } from '../../workspaces/index.ts';

export type StoredFile = FileRow;

/** With what it takes to sign a URL for it. */
export type FoundFile = StoredFile & { url_epoch: number };

/** Undeleted files, those in quarantine too: for what moves or removes files, and never for what shows them. */
export function keptFiles(db: Executor): SelectQueryBuilder<Tables, 'files', StoredFile> {
  return db.query.selectFrom('files').selectAll('files').where('files.deleted_at', 'is', null);
}

/** The files that may be shown and served, to be narrowed by the caller. */
export function storedFiles(db: Executor): SelectQueryBuilder<Tables, 'files', StoredFile> {
  return keptFiles(db).where('files.quarantined_at', 'is', null);
}

/** For a query over many files that an index alone answers, which reading the column would send to the table. */
export const NOT_IN_QUARANTINE = sql<boolean>`files.id not in (
  select held.id from files as held where held.quarantined_at is not null)`;

/** Those of the files that still exist, in quarantine or not. No other transaction changes them until this one ends. */
export async function lockFiles(tx: Transaction, ids: string[]): Promise<StoredFile[]> {
  if (ids.length === 0) return [];
  return keptFiles(tx)
    .where('id', 'in', ids)
    .orderBy('id')
    .$if(tx.kind === 'postgres', (query) => query.forUpdate())
    .execute();
}

/** The files of a deleted project are gone at once, although a job has yet to reach their rows. */
const selectFile = prepared((db, { id }: { id: string }) =>
  storedFiles(db)
    .select(urlEpochOf('files.project_id').as('url_epoch'))
    .where('files.id', '=', id)
    .where(isLiveProject('files.project_id')),
);

export async function findFile(db: Executor, id: string): Promise<FoundFile | undefined> {
  return (await selectFile(db, { id }))[0];
}

/** Each column costs a download about a microsecond, so it reads only these. */
const CONTENT = [
  'id',
  'workspace_id',
  'project_id',
  'name',
  'extension',
  'charset',
  'blob_key',
  'size_bytes',
  'sha256',
] as const;

export type FileContent = Pick<StoredFile, (typeof CONTENT)[number]>;
export type ServedFile = FileContent & { is_suspended: number };

function servedFile(db: Executor, id: string): SelectQueryBuilder<Tables, 'files', ServedFile> {
  return storedFiles(db)
    .clearSelect()
    .select(CONTENT)
    .select(isSuspendedSql('files.workspace_id').as('is_suspended'))
    .where('files.id', '=', id)
    .where(isLiveProject('files.project_id'));
}

export const selectSignedFile = prepared((db, { id }: { id: string }) =>
  servedFile(db, id).select(urlEpochOf('files.project_id').as('url_epoch')),
);

export const selectPublicFile = prepared((db, { id }: { id: string }) =>
  servedFile(db, id)
    .select(projectSetting('public_cache_seconds', 'files.project_id').as('cache_seconds'))
    .select(projectSetting('strip_public_images', 'files.project_id').as('strips_images'))
    .where('is_public', '=', 1),
);

export async function getFile(db: Executor, scope: Scope, id: string): Promise<FoundFile> {
  const file = await findFile(db, id);
  if (file === undefined || !inScope(scope, file))
    throw notFound('file', 'Check the id, and that its upload is COMPLETED.');
  return file;
}

/** Passes over the ids that name nothing in the scope, unless none does: somebody may just have deleted one. */
export async function getFiles(db: Executor, scope: Scope, ids: string[]): Promise<StoredFile[]> {
  const rows = await storedFiles(db)
    .where('files.id', 'in', ids)
    .where(isLiveProject('files.project_id'))
    .orderBy('files.id')
    .execute();
  const files = rows.filter((file) => inScope(scope, file));
  if (files.length === 0) throw notFound('file');
  return files;
}
