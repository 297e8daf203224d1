import { TEST_EVENT } from '../../../contract/dashboard/webhooks.ts';
import { toFlag, toJson } from '../../../platform/database/codec.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import { prepared } from '../../../platform/database/prepared.ts';
import type { AttemptRow, DeliveryRow } from '../../../platform/database/tables/webhooks.ts';
import type { Services } from '../../../platform/services.ts';
import type { Outcome } from './attempt-delivery.ts';
import { noteFailure, noteSuccess } from './endpoint-health.ts';
import { retryWaitMs } from './retry-rules.ts';

type Progress = Pick<
  DeliveryRow,
  'status' | 'next_attempt_at' | 'ended_at' | 'failures' | 'last_response_status'
>;

const settle = prepared((db, { id, workerId, ...progress }: Progress & { id: string; workerId: string }) =>
  db.query
    .updateTable('webhook_deliveries')
    .set((row) => ({ ...progress, leased_by: null, attempt_count: row('attempt_count', '+', 1) }))
    .where('id', '=', id)
    .where('leased_by', '=', workerId)
    .returning('attempt_count'),
);

const insertAttempt = prepared((db, row: AttemptRow) => db.query.insertInto('webhook_attempts').values(row));

function progressAfter({ delivery, response, error }: Outcome, now: number): Progress {
  const failures = delivery.failures + (error === null ? 0 : 1);
  const counts = { failures, last_response_status: response?.status ?? null };
  const wait = error === null || delivery.type === TEST_EVENT ? undefined : retryWaitMs(failures);
  if (wait !== undefined)
    return { ...counts, status: 'pending', next_attempt_at: now + wait, ended_at: null };
  return { ...counts, status: error === null ? 'delivered' : 'failed', next_attempt_at: null, ended_at: now };
}

/** Does nothing if the lease has passed to another worker, whose attempt then counts instead. */
export async function recordOutcome(
  services: Services,
  tx: Transaction,
  workerId: string,
  outcome: Outcome,
): Promise<void> {
  const { delivery, request, response, error, startedAt, durationMs } = outcome;
  const [settled] = await settle(tx, {
    id: delivery.id,
    workerId,
    // The clock may have been set back during the attempt.
    ...progressAfter(outcome, Math.min(startedAt + durationMs, services.clock.now())),
  });
  if (settled === undefined) return;
  await insertAttempt(tx, {
    delivery_id: delivery.id,
    number: settled.attempt_count,
    url: request.url,
    request_headers: toJson(request.headers),
    request_body: request.body,
    response_status: response?.status ?? null,
    response_headers: toJson(response?.headers ?? {}),
    response_body: response?.body ?? '',
    is_truncated: toFlag(response?.truncated ?? false),
    error,
    started_at: startedAt,
    duration_ms: durationMs,
  });
  if (error === null) await noteSuccess(tx, { id: delivery.webhook_id });
  else if (delivery.type !== TEST_EVENT) await noteFailure(services, tx, outcome);
}
