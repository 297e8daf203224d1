/**
 * The direct upload. Once the form has ended, its files are checked in order up to the first that fails. Those before
 * it are made durable, and one transaction then admits them in order up to the first that a limit refuses.
 */
import type { IncomingMessage } from 'node:http';
import { ApiError, invalid } from '../../../contract/errors.ts';
import { parseFileName } from '../../../contract/file-names.ts';
import { fileTypeOf, GENERIC_TYPE, isGenericType } from '../../../contract/file-types.ts';
import type { AcceptedUpload, DirectFields, DirectReply } from '../../../contract/schemas/uploads.ts';
import { abandonBlobs, commitBlobs } from '../../../platform/blobs/blob-removal.ts';
import { toFlag } from '../../../platform/database/codec.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { StoredBytes } from '../../../platform/database/tables/uploads.ts';
import { isOutage } from '../../../platform/failures.ts';
import { toApiError } from '../../../platform/http/error-replies.ts';
import { isStorableText } from '../../../platform/http/json-body.ts';
import type { RateLimitStatus } from '../../../platform/rate-limits/rate-limit.ts';
import type { Services } from '../../../platform/services.ts';
import type { UploadRules } from '../../projects/index.ts';
import { checkCapacity, enqueueProcessing } from '../process/jobs.ts';
import {
  admitUpload,
  checkProject,
  type DeclaredUpload,
  declareUpload,
  type Uploader,
} from '../sessions/admission.ts';
import {
  type IdempotencyKey,
  type MadeUploads,
  recallUploads,
  rememberUploads,
  requestHash,
  whileClaimed,
} from '../sessions/idempotency.ts';
import { processingSince } from '../sessions/transitions.ts';
import { describe } from './ingest.ts';
import { type Form, type FormFile, withForm } from './read-form.ts';

const MAX_TYPE_LENGTH = 255;

interface StoredFile {
  upload: DeclaredUpload;
  bytes: StoredBytes;
}

interface Admitted {
  uploads: MadeUploads;
  /** The blobs that new sessions refer to. */
  keys: string[];
  refusal?: ApiError;
  rate?: RateLimitStatus;
}

export async function receiveForm(
  services: Services,
  uploader: Uploader & { apiKeyId: string },
  request: IncomingMessage,
  idempotencyKey: IdempotencyKey | undefined,
): Promise<{ accepted: DirectReply; rate?: RateLimitStatus }> {
  await checkCapacity(services, uploader.workspaceId);
  const receive = (): ReturnType<typeof receiveForm> =>
    withForm(services, uploader, request, async (form) => {
      const rules = await checkProject(services.db, uploader, form.fields.projectId);
      const { stored, fault } = await storeUntilFault(services, uploader, form, rules);
      const keys = stored.map(({ bytes }) => bytes.blob_key);
      const admitted = await commitBlobs(services, keys, (tx) =>
        admitUntilRefused(services, tx, { uploader, idempotencyKey, form, stored }),
      );
      await abandonBlobs(
        services,
        keys.filter((key) => !admitted.keys.includes(key)),
      );

      const files = admitted.uploads.map(
        ({ uploadId, fileId }): AcceptedUpload => ({ uploadId, fileId, status: 'processing' }),
      );
      const failure = files.length < form.files.length ? (admitted.refusal ?? fault) : undefined;
      if (failure) {
        const extra = { failedIndex: files.length, files };
        throw new ApiError(failure.code, failure.message, { ...failure.options, extra });
      }
      return { accepted: files[0] && files.length === 1 ? files[0] : { files }, rate: admitted.rate };
    });
  return idempotencyKey ? whileClaimed(services, idempotencyKey, receive) : receive();
}

async function storeUntilFault(
  services: Services,
  uploader: Uploader,
  { fields, files }: Form,
  rules: UploadRules,
): Promise<{ stored: StoredFile[]; fault?: ApiError }> {
  const stored: StoredFile[] = [];
  try {
    for (const file of files) {
      const upload = declareFile(uploader, fields, file, rules);
      const bytes = await describe(file, {
        extension: upload.name.extension,
        correct_type: toFlag(upload.correctType ?? false),
      });
      if (bytes.content_fault !== null) throw invalid('file', bytes.content_fault);
      await file.writer.commit();
      stored.push({ upload, bytes });
      services.metrics.bytesReceived(file.size);
    }
    return { stored };
  } catch (error) {
    if (isOutage(error)) services.log.warn({ err: error }, 'Could not store a file');
    if (error instanceof ApiError || isOutage(error)) return { stored, fault: toApiError(error) };
    await abandonBlobs(
      services,
      stored.map(({ bytes }) => bytes.blob_key),
    );
    throw error;
  }
}

function declareFile(
  uploader: Uploader,
  fields: DirectFields,
  file: FormFile,
  rules: UploadRules,
): DeclaredUpload {
  const filename = fields.filename ?? file.filename ?? '';
  const sentType = file.contentType ?? GENERIC_TYPE;
  if (sentType.length > MAX_TYPE_LENGTH || !isStorableText(sentType))
    throw invalid('contentType', `The Content-Type of "${filename}" is not a media type.`);
  const { extension } = parseFileName(filename, { contentType: sentType, ...fields, ...rules });
  // Tools such as curl declare the generic type for whatever they do not know.
  const contentType = isGenericType(sentType) ? fileTypeOf(extension).mime : sentType;
  const upload = declareUpload(uploader, { contentType, size: file.size, ...fields, filename }, rules);
  if (file.size === 0)
    throw invalid('file', `"${upload.name.name}" is empty. An empty file cannot be uploaded.`);
  return upload;
}

async function admitUntilRefused(
  services: Services,
  tx: Transaction,
  {
    uploader,
    idempotencyKey,
    form,
    stored,
  }: { uploader: Uploader; idempotencyKey: IdempotencyKey | undefined; form: Form; stored: StoredFile[] },
): Promise<Admitted> {
  const now = services.clock.now();
  const contents = form.files.map(({ filename, contentType, digest }) => [
    filename,
    contentType,
    digest.sha256,
  ]);
  const hash = idempotencyKey ? requestHash(['direct', form.fields, contents]) : '';
  const earlier = idempotencyKey
    ? await recallUploads(tx, idempotencyKey, { hash, now, holdsClaim: true })
    : [];
  const admitted: Admitted = { uploads: [...earlier], keys: [] };
  try {
    for (const { upload, bytes } of stored.slice(earlier.length)) {
      const { session, rate } = await admitUpload(
        services,
        tx,
        uploader,
        upload,
        Object.assign(processingSince(now), bytes),
      );
      await enqueueProcessing(services, tx, session);
      admitted.uploads.push({ uploadId: session.id, fileId: session.file_id });
      admitted.keys.push(bytes.blob_key);
      admitted.rate = rate;
    }
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    admitted.refusal = error;
  }
  if (idempotencyKey && admitted.keys.length > 0) {
    const succeeded = admitted.uploads.length === form.files.length;
    await rememberUploads(tx, idempotencyKey, { hash, now, uploads: admitted.uploads, succeeded });
  }
  return admitted;
}
