import { setImmediate as nextTurn } from 'node:timers/promises';
import type { AdminExportQuery, ExportQuery, Usage } from '../../contract/dashboard/usage.ts';
import { BATCH_SIZE } from '../../platform/database/batches.ts';
import type { CsvRow } from '../../platform/http/csv.ts';
import type { Actor } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { ownerAddresses } from '../accounts/index.ts';
import { recordAudit } from '../audit/index.ts';
import { type Administrator, findWorkspace, listWorkspaces, type Workspace } from '../workspaces/index.ts';
import { listProjectUsage } from './project-usage.ts';
import { readUsage } from './read-usage.ts';

const TOTALS = ['Uploads', 'Attempts', 'Bytes uploaded', 'Bytes served'];
const BY_PROJECT = ['Month', 'Project ID', 'Project', ...TOTALS];
const BY_WORKSPACE = ['Month', ...TOTALS, 'Bytes stored now', 'Plan now', 'Owners now'];

async function* projectRows(
  services: Services,
  workspaceId: string,
  months: string[],
  served: boolean,
): AsyncGenerator<CsvRow> {
  for (const month of months) {
    let cursor: string | undefined;
    do {
      const page = await listProjectUsage(services, workspaceId, { month, limit: 500, cursor });
      for (const { projectId, name, uploads, attempts, uploadedBytes, bytesServed } of page.items) {
        const row = [month, projectId, name, uploads, attempts, uploadedBytes];
        if (attempts + uploads > 0 || (served && bytesServed > 0)) yield served ? [...row, bytesServed] : row;
      }
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
  }
}

/** Also for a month without use, since what is stored may be charged for. */
async function workspaceRows(
  { db }: Services,
  { id, plan }: Workspace,
  usage: Usage,
  months: string[],
): Promise<CsvRow[]> {
  const owners = (await ownerAddresses(db, id)).join(' ');
  return months.map((month) => {
    const used = usage.months.find((totals) => totals.month === month);
    const totals = [used?.uploads, used?.attempts, used?.uploadedBytes, used?.bytesServed].map(
      (total) => total ?? 0,
    );
    return [month, ...totals, usage.storedBytes, plan, owners];
  });
}

/** Notes the export in the workspace's audit log, and gives the months that it covers, oldest first. */
async function startExport(
  services: Services,
  actor: Actor,
  month?: string,
): Promise<{ usage: Usage; months: string[] }> {
  const usage = await readUsage(services, actor.workspaceId);
  const summary = `Exported the usage of ${month ?? 'every month'}`;
  await recordAudit(services, services.db, actor, { action: 'usage.exported', summary });
  return { usage, months: month ? [month] : usage.months.map((used) => used.month).sort() };
}

/** A row for each project in each month that it was used. */
export async function exportUsage(
  services: Services,
  actor: Actor,
  { month, served }: ExportQuery,
): Promise<AsyncIterable<CsvRow>> {
  const { months } = await startExport(services, actor, month);
  return (async function* () {
    yield served ? BY_PROJECT : BY_PROJECT.slice(0, -1);
    yield* projectRows(services, actor.workspaceId, months, served);
  })();
}

/** Of every workspace of the instance, oldest first. */
export async function* exportAllUsage(
  services: Services,
  administrator: Administrator,
  { month, by }: AdminExportQuery,
): AsyncGenerator<CsvRow> {
  yield ['Workspace ID', 'Workspace', ...(by === 'project' ? BY_PROJECT : BY_WORKSPACE)];
  for (let after: string | undefined = ''; after !== undefined; ) {
    const workspaces = await listWorkspaces(services.db, BATCH_SIZE, after);
    for (const workspace of workspaces) {
      const { id, name } = workspace;
      // SQLite answers without yielding, and requests must get their turn.
      await nextTurn();
      if ((await findWorkspace(services.db, id)) === undefined) continue;
      const { usage, months } = await startExport(services, { ...administrator, workspaceId: id }, month);
      const rows =
        by === 'project'
          ? projectRows(services, id, months, true)
          : await workspaceRows(services, workspace, usage, months);
      for await (const row of rows) yield [id, name, ...row];
    }
    after = workspaces.at(-1)?.id;
  }
}
