import { ApiError } from '../../../contract/errors.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { Services } from '../../../platform/services.ts';
import { checkQuota } from '../../usage/index.ts';
import type { Uploader } from '../declare-upload.ts';
import { lockSession, requireSession, updateSession } from '../session-queries.ts';
import { queueProcessing } from './jobs.ts';

/** Scans again a file that ended `scan_failed`, while its bytes are kept. It needs quota, and is no new attempt. */
export async function retryScan(
  services: Services,
  tx: Transaction,
  uploader: Uploader,
  id: string,
): Promise<void> {
  const session = requireSession(await lockSession(tx, id), uploader);
  if (session.bytes_kept_until === null) {
    throw new ApiError(
      'INVALID_STATE',
      `The upload session is ${session.status} and has no unscanned bytes. Only a scan_failed upload can be retried, for seven days.`,
    );
  }
  const limits = { ...uploader.limits, monthlyAttempts: null, pendingSessions: null };
  const wanted = {
    workspaceId: session.workspace_id,
    projectId: session.project_id,
    limits,
    size: session.size_bytes,
  };
  await checkQuota(tx, wanted, services.clock.now());
  await updateSession(tx, session, {
    failure_reason: null,
    bytes_kept_until: null,
    ended_at: null,
    scan_errors: 0,
  });
  await queueProcessing(services, tx, session);
}
