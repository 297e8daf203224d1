import { ApiError } from '../../contract/errors.ts';
import type { CreatedSession } from '../../contract/schemas/uploads.ts';
import type { Services } from '../../platform/services.ts';

const PURPOSE = 'upload-url';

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

export function uploadIdOf({ signer }: Services, token: string): string {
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
