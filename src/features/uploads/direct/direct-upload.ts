/**
 * Once the form has ended, its files are checked in order up to the first that fails. Those before it are made
 * durable, and one transaction then admits them in order up to the first that a limit refuses.
 */
import type { IncomingMessage } from 'node:http';
import { ApiError } from '../../../contract/errors.ts';
import type { AcceptedUpload, DirectFields, DirectReply } from '../../../contract/schemas/uploads.ts';
import { newBlobKey } from '../../../platform/blobs/blob-keys.ts';
import { abandonBlobs, commitBlobs } from '../../../platform/blobs/blob-removal.ts';
import { toFlag } from '../../../platform/database/codec.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import { UnavailableError } from '../../../platform/failures.ts';
import { toApiError } from '../../../platform/http/error-replies.ts';
import type { RateStanding } from '../../../platform/rate-limits/rate-limit.ts';
import type { Services } from '../../../platform/services.ts';
import { admitUpload } from '../admit-upload.ts';
import { checkProject, type Uploader } from '../declare-upload.ts';
import {
  type IdempotencyKey,
  type MadeUploads,
  recallUploads,
  rememberUploads,
  requestHash,
  whileClaimed,
} from '../idempotency.ts';
import { enqueueProcessing, processingState } from '../process/jobs.ts';
import { type CheckedFormFile, checkFormFile } from './check-form-file.ts';
import { type FormFile, readForm } from './read-form.ts';
import type { SpoolShare } from './spool-allowance.ts';

export interface DirectRequest {
  uploader: Uploader;
  body: IncomingMessage;
  share: SpoolShare;
  idempotencyKey: IdempotencyKey | undefined;
}

interface Form {
  fields: DirectFields;
  files: FormFile[];
}

interface Outcome {
  uploads: MadeUploads;
  /** The blobs that sessions now refer to. */
  keptKeys: string[];
  refusal?: ApiError;
  standing?: RateStanding;
}

type StoredFormFile = { key: string; upload: CheckedFormFile };

export function directUpload(
  services: Services,
  request: DirectRequest,
): Promise<{ reply: DirectReply; standing?: RateStanding }> {
  const { spool } = services;
  const durable = services.blobs.localPath !== undefined;
  const { uploader, body, share, idempotencyKey } = request;
  spool.checkRoom();
  const receive = async (): Promise<{ reply: DirectReply; standing?: RateStanding }> => {
    const files: FormFile[] = [];
    try {
      const fields = await readForm(body, { spool, durable, share, limits: uploader.limits, files });
      await checkProject(services.db, uploader, fields.projectId);
      return await storeForm(services, request, { fields, files });
    } finally {
      await Promise.all(files.map((file) => file.spooled.discard()));
      share.release();
    }
  };
  return idempotencyKey ? whileClaimed(services, idempotencyKey, receive) : receive();
}

async function storeForm(
  services: Services,
  request: DirectRequest,
  form: Form,
): Promise<{ reply: DirectReply; standing?: RateStanding }> {
  const { stored, fault } = await storeSoundFiles(services, request.uploader, form);
  const keys = stored.map((file) => file.key);
  const outcome = await commitBlobs(services, keys, (tx) => admitFiles(services, tx, request, form, stored));
  await abandonBlobs(
    services,
    keys.filter((key) => !outcome.keptKeys.includes(key)),
  );

  const accepted = outcome.uploads.map((upload): AcceptedUpload => ({ ...upload, status: 'processing' }));
  const failure = accepted.length < form.files.length ? (outcome.refusal ?? fault) : undefined;
  if (failure) {
    throw new ApiError(failure.code, failure.message, {
      ...failure.options,
      extra: { failedIndex: accepted.length, files: accepted },
    });
  }
  const [only] = accepted;
  return { reply: only && accepted.length === 1 ? only : { files: accepted }, standing: outcome.standing };
}

async function storeSoundFiles(
  services: Services,
  uploader: Uploader,
  { fields, files }: Form,
): Promise<{ stored: StoredFormFile[]; fault?: ApiError }> {
  const stored: StoredFormFile[] = [];
  try {
    for (const file of files) {
      const upload = await checkFormFile(uploader, fields, file);
      const key = newBlobKey(services.clock.now());
      await services.blobs.putFile(key, file.spooled);
      stored.push({ key, upload });
      services.metrics.bytesReceived(upload.size);
    }
    return { stored };
  } catch (error) {
    if (error instanceof UnavailableError) services.log.warn({ err: error }, 'Could not store a file');
    if (error instanceof ApiError || error instanceof UnavailableError)
      return { stored, fault: toApiError(error) };
    await abandonBlobs(
      services,
      stored.map((file) => file.key),
    );
    throw error;
  }
}

function formHash({ fields, files }: Form): string {
  return requestHash([
    'direct',
    fields,
    files.map(({ filename, contentType, spooled }) => [filename, contentType, spooled.digested.sha256]),
  ]);
}

async function admitFiles(
  services: Services,
  tx: Transaction,
  { uploader, idempotencyKey }: DirectRequest,
  form: Form,
  stored: StoredFormFile[],
): Promise<Outcome> {
  const now = services.clock.now();
  const hash = idempotencyKey ? formHash(form) : '';
  const earlier = idempotencyKey
    ? await recallUploads(tx, idempotencyKey, { hash, now, holdsClaim: true })
    : [];
  const outcome: Outcome = { uploads: [...earlier], keptKeys: [] };
  try {
    for (const { key, upload } of stored.slice(earlier.length)) {
      const state = {
        ...processingState(now),
        blob_key: key,
        sha256: upload.sha256,
        lacks_signature: toFlag(upload.lacksSignature),
        charset: upload.charset,
      };
      const { session, standing } = await admitUpload(services, tx, uploader, upload, state);
      await enqueueProcessing(services, tx, session);
      outcome.uploads.push({ uploadId: session.id, fileId: session.file_id });
      outcome.keptKeys.push(key);
      outcome.standing = standing;
    }
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    outcome.refusal = error;
  }
  if (idempotencyKey && outcome.keptKeys.length > 0) {
    const succeeded = outcome.uploads.length === form.files.length;
    await rememberUploads(tx, idempotencyKey, { hash, now, uploads: outcome.uploads, succeeded });
  }
  return outcome;
}
