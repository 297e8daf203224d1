import { sql } from 'kysely';
import type { ProjectUsage } from '../../contract/dashboard/usage.ts';
import type { Page, PageQuery } from '../../contract/schemas/common.ts';
import type { Flag } from '../../platform/database/codec.ts';
import { readCursor, toPage } from '../../platform/database/pages.ts';
import type { Services } from '../../platform/services.ts';
import { projectNames } from '../projects/index.ts';
import { monthStart } from './months.ts';

/** Every project, and each deleted one that was used in the month, so that the rows add up to its total. */
export async function listProjectUsage(
  { db, clock }: Services,
  workspaceId: string,
  { month, limit, cursor }: PageQuery & { month?: string },
): Promise<Page<ProjectUsage>> {
  const time = month === undefined ? clock.now() : Date.parse(month);
  const [afterId] = readCursor<[string]>(cursor, 'string') ?? [''];
  const { rows } = await sql<Omit<ProjectUsage, 'deleted'> & { deleted: Flag }>`
    select project.id as "projectId", project.name, case when deleted_at is null then 0 else 1 end as deleted,
      coalesce(used.attempts, 0) as attempts, coalesce(used.uploads, 0) as uploads,
      coalesce(used.bytes, 0) as "uploadedBytes", coalesce(used.served, 0) as "bytesServed",
      coalesce(kept.files, 0) as "storedFiles", coalesce(kept.bytes, 0) as "storedBytes"
    from ${projectNames(db, workspaceId).as('project')}
    left join (
      select project_id, sum(attempts) as attempts, sum(uploads) as uploads, sum(bytes) as bytes,
        sum(bytes_served) as served from usage_days
      where workspace_id = ${workspaceId} and day >= ${monthStart(time)} and day < ${monthStart(time, 1)}
      group by project_id
    ) as used on used.project_id = project.id
    left join storage_totals as kept on kept.workspace_id = ${workspaceId} and kept.project_id = project.id
    where project.id > ${afterId}
      and (deleted_at is null or used.project_id is not null)
    order by project.id limit ${limit + 1}
  `.execute(db.query);
  return toPage(
    rows,
    limit,
    (row) => [row.projectId],
    (row) => ({ ...row, deleted: row.deleted === 1 }),
  );
}
