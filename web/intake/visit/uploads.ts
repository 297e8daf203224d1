/** The SDK's upload queue, on an intake's routes. */
import { type CreatedSession, type ListedUpload, UploadQueue } from '../../../sdk/src/browser.ts';
import type { UploadField } from '../../../src/contract/intakes/parts.ts';
import type {
  IntakeMetadata,
  SubmissionFile,
  VisitorSubmission,
} from '../../../src/contract/intakes/visitor.ts';
import type { SessionReply } from '../../../src/contract/schemas/uploads.ts';
import { type EarlierFiles, pickedFor } from './earlier-files.ts';
import { type FileRow, RESUMABLE_BYTES } from './file-rows.ts';
import type { IntakeApi } from './intake-api.ts';
import { faultOf, roomFault } from './picked-files.ts';

/** Long enough for any limit that counts by the hour. */
const MAX_RETRY_AFTER_MS = 3_700_000;

interface Surroundings {
  api: IntakeApi;
  intake(): IntakeMetadata | undefined;
  earlier(): EarlierFiles;
  /** The server has turned something down, which may mean that the intake or the visit has changed. */
  onTurnedDown(): void;
}

export function createQueue(
  slug: string,
  { api, intake, earlier, onTurnedDown }: Surroundings,
): UploadQueue<string> {
  const fieldOf = ({ target }: FileRow): UploadField | undefined =>
    intake()?.uploadFields.find(({ id }) => id === target);
  return new UploadQueue<string>({
    name: `intake.${slug}`,
    autoStart: false,
    resumableThreshold: RESUMABLE_BYTES,
    maxRetryAfterMs: MAX_RETRY_AFTER_MS,
    check(row) {
      const [field, current] = [fieldOf(row), intake()];
      return field && current && faultOf(row, field, current);
    },
    admit(row, others) {
      const field = fieldOf(row);
      return field && { refusal: roomFault(row, field, others, earlier()) };
    },
    async createSession(declared, { target: fieldId, fingerprint, file }) {
      await api.ensureSubmission();
      // With the fingerprint, a repeat takes the place of a session whose answer was lost.
      return api.call<CreatedSession>('POST', '/uploads/session', {
        ...declared,
        correctType: true,
        fieldId,
        fingerprint,
        replaces: file && pickedFor.get(file),
      });
    },
    complete: ({ uploadId }) => api.call('POST', '/uploads/complete', { uploadId }),
    readStatus: async ({ uploadId }) =>
      (await api.call<SessionReply>('GET', `/uploads/session/${uploadId}`)).session,
    async findUpload({ target, name, fingerprint }) {
      if (!api.hasSubmission()) return undefined;
      const { files } = await api.call<VisitorSubmission>('GET', '/submission');
      return files.find(
        (file) =>
          file.status === 'PENDING' &&
          file.fieldId === target &&
          file.name === name &&
          file.fingerprint === fingerprint,
      );
    },
    discard: ({ fileId }) =>
      api.call('DELETE', `/files/${fileId}`).catch((error: unknown) => {
        onTurnedDown();
        throw error;
      }),
    onSettled: ({ error }) => error?.status && onTurnedDown(),
  });
}

export function asListed({ fieldId, sizeBytes, ...file }: SubmissionFile): ListedUpload<string> {
  return { ...file, target: fieldId, size: sizeBytes };
}
