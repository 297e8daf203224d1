import type { SessionReply } from '../../contract/schemas/uploads.ts';
import type { SessionRow } from '../../platform/database/tables/uploads.ts';
import type { Scope } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { findFile, toFileObject } from '../files/index.ts';
import { expireIfLapsed } from './end-session.ts';
import { findSession, requireSession } from './session-queries.ts';
import { hasLapsed, toUploadSession } from './session-rules.ts';

/** A lapsed session reads as FAILED at once, without waiting for the sweep. */
export async function currentSession(services: Services, scope: Scope, id: string): Promise<SessionRow> {
  const session = requireSession(await findSession(services.db, id), scope);
  if (!hasLapsed(session, services.clock.now())) return session;
  return requireSession(await services.db.transaction((tx) => expireIfLapsed(services, tx, id)));
}

export async function readSession(services: Services, scope: Scope, id: string): Promise<SessionReply> {
  const session = await currentSession(services, scope, id);
  const file = session.status === 'COMPLETED' ? await findFile(services.db, session.file_id) : undefined;
  return { session: toUploadSession(session), file: file && toFileObject(services, file) };
}
