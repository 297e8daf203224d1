import { BATCH_SIZE } from '../../platform/database/batches.ts';
import type { CsvRow } from '../../platform/http/csv.ts';
import type { Actor } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';
import { listWorkspaces } from '../workspaces/index.ts';
import { listProjectUsage } from './project-usage.ts';
import { readUsage } from './read-usage.ts';

const HEADINGS = ['Month', 'Project ID', 'Project', 'Uploads', 'Attempts', 'Bytes uploaded'];

async function* usageRows(services: Services, workspaceId: string, months: string[]): AsyncGenerator<CsvRow> {
  for (const month of months) {
    let cursor: string | undefined;
    do {
      const page = await listProjectUsage(services, workspaceId, { month, limit: 500, cursor });
      for (const { projectId, name, uploads, attempts, uploadedBytes } of page.items) {
        if (attempts + uploads > 0) yield [month, projectId, name, uploads, attempts, uploadedBytes];
      }
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
  }
}

/** Notes the export in the workspace's audit log, and gives the months that it covers, oldest first. */
async function startExport(services: Services, actor: Actor, month?: string): Promise<string[]> {
  const months = month
    ? [month]
    : (await readUsage(services, actor.workspaceId)).months.map((used) => used.month);
  const summary = `Exported the usage of ${month ?? 'every month'}`;
  await recordAudit(services, services.db, actor, { action: 'usage.exported', summary });
  return months.sort();
}

/** A row for each project in each month that it was used. */
export async function exportUsage(
  services: Services,
  actor: Actor,
  month?: string,
): Promise<AsyncIterable<CsvRow>> {
  const months = await startExport(services, actor, month);
  return (async function* () {
    yield HEADINGS;
    yield* usageRows(services, actor.workspaceId, months);
  })();
}

/** The same rows for every workspace of the instance, oldest first. */
export async function* exportAllUsage(
  services: Services,
  administrator: Omit<Actor, 'workspaceId'>,
): AsyncGenerator<CsvRow> {
  yield ['Workspace ID', 'Workspace', ...HEADINGS];
  for (let after: string | undefined = ''; after !== undefined; ) {
    const workspaces = await listWorkspaces(services.db, BATCH_SIZE, after);
    for (const { id, name } of workspaces) {
      const months = await startExport(services, { ...administrator, workspaceId: id });
      for await (const row of usageRows(services, id, months)) yield [id, name, ...row];
    }
    after = workspaces.at(-1)?.id;
  }
}
