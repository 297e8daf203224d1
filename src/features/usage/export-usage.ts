import type { CsvRow } from '../../platform/http/csv.ts';
import type { Actor } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';
import { listProjectUsage } from './project-usage.ts';
import { readUsage } from './read-usage.ts';

const HEADINGS = ['Month', 'Project ID', 'Project', 'Uploads', 'Attempts', 'Bytes uploaded'];

async function* usageRows(services: Services, workspaceId: string, months: string[]): AsyncGenerator<CsvRow> {
  yield HEADINGS;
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

/** A row for each project in each month that it was used, oldest month first. */
export async function exportUsage(
  services: Services,
  actor: Actor,
  month?: string,
): Promise<AsyncIterable<CsvRow>> {
  const months = month
    ? [month]
    : (await readUsage(services, actor.workspaceId)).months.map((used) => used.month);
  const summary = `Exported the usage of ${month ?? 'every month'}`;
  await recordAudit(services, services.db, actor, { action: 'usage.exported', summary });
  return usageRows(services, actor.workspaceId, months.sort());
}
