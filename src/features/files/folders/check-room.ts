import { sql } from 'kysely';
import { invalid } from '../../../contract/errors.ts';
import { MAX_DEPTH, MAX_PATH_LENGTH, MAX_SEGMENT_LENGTH } from '../../../contract/file-names.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { LocatedFolder } from './folder-queries.ts';

function measure(path: string): { length: number; depth: number } {
  return { length: [...path].length, depth: path.split('/').length };
}

/** Refuses a new path for a folder if something inside it would then pass the limits on paths. */
export async function checkRoomInside(
  tx: Transaction,
  folder: LocatedFolder,
  path: string,
  field: string,
): Promise<void> {
  const before = measure(folder.path);
  const { length, depth } = measure(path);
  if (length <= before.length && depth <= before.depth) return;

  // Files are looked at only in folders where a name could be too much.
  const { rows } = await sql`
    with recursive tree (id, size, depth) as (
      select id, ${sql.lit(length)}, ${sql.lit(depth)} from folders where id = ${folder.id}
      union all
      select child.id, tree.size + 1 + length(child.name), tree.depth + 1
      from tree cross join folders as child
      where child.project_id = ${folder.project_id} and child.parent_id = tree.id
    )
    select 1 as found from tree
    where case
      when size > ${MAX_PATH_LENGTH} or depth > ${MAX_DEPTH} then true
      when size < ${MAX_PATH_LENGTH - MAX_SEGMENT_LENGTH} and depth < ${MAX_DEPTH} then false
      else exists (
        select 1 from files
        where project_id = ${folder.project_id} and folder_id = tree.id and deleted_at is null
          and (tree.depth = ${MAX_DEPTH} or tree.size + 1 + length(name) > ${MAX_PATH_LENGTH})
      )
    end
    limit 1`.execute(tx.query);
  if (rows.length > 0) {
    throw invalid(
      field,
      `A path inside the folder would then have over 1,024 characters or ${MAX_DEPTH} levels. Choose a shorter one.`,
    );
  }
}
