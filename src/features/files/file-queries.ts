import type { SelectQueryBuilder } from 'kysely';
import { notFound } from '../../contract/errors.ts';
import type { Executor } from '../../platform/database/database.ts';
import { prepared } from '../../platform/database/prepared.ts';
import type { FileRow } from '../../platform/database/tables/files.ts';
import type { Tables } from '../../platform/database/tables/index.ts';
import { inScope, type Scope } from '../../platform/http/routes.ts';

export type StoredFile = FileRow & { folder_path: string | null };

/** Undeleted files with their folder's path, to be narrowed by the caller. */
export function storedFiles(db: Executor): SelectQueryBuilder<Tables, 'files', StoredFile> {
  return db.query
    .selectFrom('files')
    .selectAll('files')
    .select(({ selectFrom }) =>
      selectFrom('folders').select('path').whereRef('folders.id', '=', 'files.folder_id').as('folder_path'),
    )
    .where('files.deleted_at', 'is', null);
}

/** The files of a deleted project are gone at once, although a job has yet to reach their rows. */
const selectFile = prepared((db, { id }: { id: string }) =>
  storedFiles(db)
    .innerJoin('projects', 'projects.id', 'files.project_id')
    .where('files.id', '=', id)
    .where('projects.deleted_at', 'is', null),
);

export async function findFile(db: Executor, id: string): Promise<StoredFile | undefined> {
  return (await selectFile(db, { id }))[0];
}

export async function getFile(db: Executor, scope: Scope, id: string): Promise<StoredFile> {
  const file = await findFile(db, id);
  if (file === undefined || !inScope(scope, file)) throw notFound('file');
  return file;
}
