import { exactBytes } from '../../contract/byte-sizes.ts';
import { ApiError, invalid } from '../../contract/errors.ts';
import { checkDeclaredType, type FileName, parseFileName } from '../../contract/file-names.ts';
import type { Limits } from '../../contract/plans.ts';
import type { Metadata, UploadSource } from '../../contract/schemas/files.ts';
import type { Executor } from '../../platform/database/database.ts';
import type { KeyCaller, Scope } from '../../platform/http/routes.ts';
import { hasProject } from '../projects/index.ts';

/** Whoever sends a file, by whichever way in. */
export interface Uploader extends Scope {
  via: UploadSource;
  limits: Limits;
  /** The limit on sessions a minute, and idempotency, apply to keys only. */
  apiKeyId?: string;
}

export function keyUploader(caller: KeyCaller): Uploader & { apiKeyId: string } {
  return { ...caller, via: 'api' };
}

export interface UploadRequest {
  projectId: string;
  filename: string;
  contentType: string;
  size: number;
  isPublic?: boolean;
  metadata?: Metadata;
  sha256?: string;
}

/** A request whose name, type and size are allowed. */
export type DeclaredUpload = UploadRequest & { name: FileName };

export function tooLarge(limits: Limits, field: string): ApiError {
  const megabytes = Number((limits.maxFileSize / 1024 ** 2).toFixed(2));
  const limit = `${exactBytes(limits.maxFileSize)}${megabytes >= 1 ? ` (${megabytes} MB)` : ''}`;
  return invalid(field, `The file is too large: the size limit is ${limit}. Send a smaller one.`);
}

export function declareUpload({ limits }: Uploader, request: UploadRequest): DeclaredUpload {
  const name = parseFileName(request.filename);
  checkDeclaredType(name.extension, request.contentType);
  if (request.size > limits.maxFileSize) throw tooLarge(limits, 'size');
  return { ...request, name };
}

export async function checkProject(db: Executor, uploader: Uploader, projectId: string): Promise<void> {
  if (await hasProject(db, uploader, projectId)) return;
  throw new ApiError(
    'FORBIDDEN',
    `The project ${projectId} is outside your scope. Check projectId against GET /public/whoami.`,
  );
}
