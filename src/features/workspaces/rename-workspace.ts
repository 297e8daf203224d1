import type { RenameRequest } from '../../contract/dashboard/accounts.ts';
import { checkExpected } from '../../contract/schemas/expected.ts';
import type { Actor } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';
import { getWorkspace, type Workspace } from './workspaces.ts';

export function renameWorkspace(
  services: Services,
  actor: Actor,
  { name, expected }: RenameRequest,
): Promise<Workspace> {
  return services.db.transaction(async (tx) => {
    await tx.lock(`workspace:${actor.workspaceId}`);
    const current = await getWorkspace(tx, actor.workspaceId);
    checkExpected(current, expected);
    if (current.name === name) return current;
    await tx.query.updateTable('workspaces').set({ name }).where('id', '=', current.id).execute();
    const summary = `Renamed the workspace from "${current.name}" to "${name}"`;
    await recordAudit(services, tx, actor, { action: 'workspace.renamed', targetId: current.id, summary });
    return { ...current, name };
  });
}
