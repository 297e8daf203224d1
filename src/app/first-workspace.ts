import { KEY_PERMISSIONS } from '../contract/schemas/keys.ts';
import { insertApiKey } from '../features/api-keys/index.ts';
import { commandLineActor } from '../features/audit/index.ts';
import { insertProject } from '../features/projects/index.ts';
import { insertWorkspace, listWorkspaces } from '../features/workspaces/index.ts';
import type { Transaction } from '../platform/database/database.ts';
import type { Services } from '../platform/services.ts';

const DEVELOPMENT_ORIGINS = ['http://localhost:3000', 'http://localhost:5173'];

export const DEFAULT_WORKSPACE = { name: 'My workspace', plan: 'unlimited' } as const;

export interface ReadyWorkspace {
  workspaceId: string;
  projectId: string;
  apiKey: string;
}

/** A workspace that can take an upload at once: it has a project, and a key with every permission. */
export async function insertReadyWorkspace(
  services: Services,
  tx: Transaction,
  { name, plan, origins }: { name: string; plan: string; origins?: string[] },
): Promise<ReadyWorkspace> {
  const workspace = await insertWorkspace(services, tx, { name, plan });
  const actor = commandLineActor(workspace.id);
  const project = await insertProject(services, tx, actor, { name: 'Default', uploadCorsOrigins: origins });
  const { key } = await insertApiKey(services, tx, actor, {
    name: 'First key',
    permissions: [...KEY_PERMISSIONS],
  });
  return { workspaceId: workspace.id, projectId: project.id, apiKey: key };
}

/** In local mode, makes a workspace if there is none at all. */
export async function createFirstWorkspace(services: Services): Promise<ReadyWorkspace | undefined> {
  if (!services.settings.localMode) return undefined;
  return services.db.transaction(async (tx) => {
    await tx.lock('first-workspace');
    if ((await listWorkspaces(tx, 1)).length > 0) return undefined;
    return insertReadyWorkspace(services, tx, { ...DEFAULT_WORKSPACE, origins: DEVELOPMENT_ORIGINS });
  });
}
