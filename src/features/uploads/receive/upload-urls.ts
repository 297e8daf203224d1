/** The URLs that take a session's bytes, and the origins that may use them. */
import type { FastifyReply, FastifyRequest } from 'fastify';
import * as z from 'zod';
import { ApiError } from '../../../contract/errors.ts';
import type { CreatedSession } from '../../../contract/schemas/uploads.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import { ownOrigins } from '../../../platform/http/host-guard.ts';
import type { Services } from '../../../platform/services.ts';
import { getProject, noteRefusedOrigin } from '../../projects/index.ts';
import { workspaceSuspended } from '../../workspaces/index.ts';
import { foundIn, selectSessionToFill } from '../sessions/queries.ts';

const PURPOSE = 'upload-url';
const EXPOSED =
  'Retry-After, X-Request-Id, Upload-Offset, Upload-Length, Upload-Expires, Tus-Resumable, Tus-Version';

export const tokenParams = z.object({ token: z.string() });
export type UploadUrlRequest = FastifyRequest<{ Params: { token: string } }>;

/** A token names a session and nothing else: what it allows, and for how long, is in the session's row. */
export function toCreatedSession(
  { settings, signer }: Services,
  uploadId: string,
  fileId: string,
): CreatedSession {
  const token = `${uploadId}.${signer.sign(PURPOSE, uploadId)}`;
  return {
    uploadId,
    fileId,
    uploadUrl: `${settings.cdnUrl}/v1/upload/${token}`,
    resumableUrl: `${settings.cdnUrl}/v1/resumable/${token}`,
    expiresIn: settings.uploadTtlSeconds,
  };
}

function uploadIdOf({ signer }: Services, token: string): string {
  const dot = token.indexOf('.');
  const uploadId = token.slice(0, dot);
  if (dot < 0 || !signer.verify(PURPOSE, uploadId, token.slice(dot + 1))) {
    throw new ApiError(
      'FORBIDDEN',
      'The signature of this upload URL is wrong. Use the URL exactly as it was given.',
    );
  }
  return uploadId;
}

async function isAllowed(services: Services, session: SessionRow, origin: string): Promise<boolean> {
  if (session.uploaded_via !== 'api' && ownOrigins(services.settings).includes(origin)) return true;
  const project = await getProject(services.db, { workspaceId: session.workspace_id }, session.project_id);
  return project.uploadCorsOrigins.includes(origin);
}

/** Sets the CORS headers, so that a page can read whatever error follows. */
async function admitOrigin(
  services: Services,
  session: SessionRow,
  request: UploadUrlRequest,
  reply: FastifyReply,
): Promise<void> {
  const { origin } = request.headers;
  // A page that sends no referrer may say `null` to its own origin, and the browser then vouches for it.
  const isOwnPage = origin === 'null' && request.headers['sec-fetch-site'] === 'same-origin';
  if (origin === undefined || (isOwnPage && session.uploaded_via !== 'api')) return;
  if (!(await isAllowed(services, session, origin))) {
    await noteRefusedOrigin(services, session.project_id, origin);
    throw new ApiError(
      'FORBIDDEN',
      `The origin ${origin} may not upload to this project. Add it to the project's uploadCorsOrigins.`,
    );
  }
  reply.headers({ 'access-control-allow-origin': origin, 'access-control-expose-headers': EXPOSED });
}

/** The session that an upload URL names, if the request may use it. */
export async function sessionForUpload(
  services: Services,
  request: UploadUrlRequest,
  reply: FastifyReply,
): Promise<SessionRow> {
  reply.header('vary', 'Origin');
  const [found] = await selectSessionToFill(services.db, { id: uploadIdOf(services, request.params.token) });
  const session = foundIn('any scope', found);
  await admitOrigin(services, session, request, reply);
  if (found?.is_suspended && request.method !== 'OPTIONS') throw workspaceSuspended();
  return session;
}

export function preflightHeaders(request: FastifyRequest, methods: string): Record<string, string> {
  return {
    'access-control-allow-methods': methods,
    'access-control-allow-headers': request.headers['access-control-request-headers'] ?? 'Content-Type',
    'access-control-max-age': '600',
  };
}
