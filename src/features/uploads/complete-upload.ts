import { ApiError } from '../../contract/errors.ts';
import type { Completion } from '../../contract/schemas/uploads.ts';
import type { Scope } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { keepReservation } from './keep-reservation.ts';
import { queueProcessing } from './process/jobs.ts';
import { dropParts } from './resumable/parts.ts';
import { lockSession, requireSession } from './session-queries.ts';
import { checkOpen } from './session-rules.ts';

/** A session names a blob only once the blob is durable and of the declared size, so the row is the proof. */
export function completeUpload(services: Services, scope: Scope, id: string): Promise<Completion> {
  return services.db.transaction(async (tx) => {
    const session = requireSession(await lockSession(tx, id), scope);
    if (session.status !== 'PROCESSING' && session.status !== 'COMPLETED') {
      checkOpen(session, await keepReservation(services.clock, tx, session), 'be completed');
      if (session.blob_key === null) {
        throw new ApiError(
          'INVALID_STATE',
          `The upload session is ${session.status} and has no bytes stored. PUT the whole file to its uploadUrl first.`,
        );
      }
      await dropParts(services, tx, session);
      await queueProcessing(services, tx, session);
    }
    return { fileId: session.file_id, status: 'processing' };
  });
}
