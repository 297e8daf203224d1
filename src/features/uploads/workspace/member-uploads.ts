import { notFound } from '../../../contract/errors.ts';
import type { CreatedSession } from '../../../contract/schemas/uploads.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { Actor, Scope } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit } from '../../audit/index.ts';
import { getProject } from '../../projects/index.ts';
import { getWorkspace } from '../../workspaces/index.ts';
import { createSession } from '../create-session.ts';
import type { Uploader, UploadRequest } from '../declare-upload.ts';
import { findSession, requireSession } from '../session-queries.ts';

export async function memberUploader(db: Executor, { workspaceId }: Scope): Promise<Uploader> {
  return { workspaceId, via: 'dashboard', limits: (await getWorkspace(db, workspaceId)).limits };
}

export async function createMemberSession(
  services: Services,
  actor: Actor,
  request: UploadRequest,
): Promise<CreatedSession> {
  const project = await getProject(services.db, actor, request.projectId);
  const summary = `Started an upload to the project "${project.name}"`;
  const { created } = await createSession(services, await memberUploader(services.db, actor), request, {
    afterAdmission: (tx, { file_id: targetId }) =>
      recordAudit(services, tx, actor, { action: 'upload.started', targetId, summary }),
  });
  return created;
}

/** The sessions of applications and of intake visitors are theirs to complete or cancel. */
export async function checkIsDashboardSession(db: Executor, scope: Scope, id: string): Promise<void> {
  if (requireSession(await findSession(db, id), scope).uploaded_via !== 'dashboard')
    throw notFound('upload session');
}
