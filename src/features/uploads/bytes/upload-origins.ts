import type { FastifyReply, FastifyRequest } from 'fastify';
import { ApiError } from '../../../contract/errors.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import { ownOrigins } from '../../../platform/http/host-guard.ts';
import type { Services } from '../../../platform/services.ts';
import { getProject, noteRefusedOrigin } from '../../projects/index.ts';
import { findSession, requireSession } from '../session-queries.ts';
import { uploadIdOf } from '../upload-tokens.ts';

const EXPOSED =
  'Retry-After, X-Request-Id, Upload-Offset, Upload-Length, Upload-Expires, Tus-Resumable, Tus-Version';

async function isAllowed(services: Services, session: SessionRow, origin: string): Promise<boolean> {
  if (session.uploaded_via !== 'api' && ownOrigins(services.settings).includes(origin)) return true;
  const project = await getProject(services.db, { workspaceId: session.workspace_id }, session.project_id);
  return project.uploadCorsOrigins.includes(origin);
}

/**
 * The session that an upload URL names, if the request's origin may use it. The CORS headers are set first, so
 * that a page can read whatever error follows.
 */
export async function sessionForUpload(
  services: Services,
  request: FastifyRequest<{ Params: { token: string } }>,
  reply: FastifyReply,
): Promise<SessionRow> {
  reply.header('vary', 'Origin');
  const session = requireSession(await findSession(services.db, uploadIdOf(services, request.params.token)));
  const { origin } = request.headers;
  // A page that sends no referrer may say `null` to its own origin, and the browser then vouches for it.
  const isOwnPage = origin === 'null' && request.headers['sec-fetch-site'] === 'same-origin';
  if (origin === undefined || (isOwnPage && session.uploaded_via !== 'api')) return session;
  if (!(await isAllowed(services, session, origin))) {
    await noteRefusedOrigin(services, session.project_id, origin);
    throw new ApiError(
      'FORBIDDEN',
      `The origin ${origin} may not upload to this project. Add it to the project's uploadCorsOrigins.`,
    );
  }
  reply.headers({ 'access-control-allow-origin': origin, 'access-control-expose-headers': EXPOSED });
  return session;
}

export function preflightHeaders(request: FastifyRequest, methods: string): Record<string, string> {
  return {
    'access-control-allow-methods': methods,
    'access-control-allow-headers': request.headers['access-control-request-headers'] ?? 'Content-Type',
    'access-control-max-age': '600',
  };
}
