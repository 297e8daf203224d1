import { ApiError } from '../../../contract/errors.ts';
import * as wire from '../../../contract/intakes/visitor.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { IntakeRequestRow, IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { checkOpenTo } from '../review/review-state.ts';
import { GATE_REQUESTS, spend } from '../visiting/limits.ts';
import { enterByLink } from '../visiting/password-gate.ts';
import { enterAsRequested } from '../visiting/tokens.ts';
import type { Caller } from '../visiting/visit.ts';
import { findByLink, submissionOf } from './links.ts';

async function requestBehind(
  services: Services,
  db: Executor,
  intake: IntakeRow,
  token: string,
): Promise<IntakeRequestRow> {
  const request = await findByLink(services, db, intake.id, 'open', token);
  const isLive = request?.revoked_at === null;
  checkOpenTo(intake, isLive ? await submissionOf(db, request) : undefined, services.clock.now());
  if (isLive) return request;
  throw new ApiError(
    'UNAUTHORIZED',
    'This personal link is wrong, or has been revoked or replaced. Ask whoever sent it for a new one.',
    { extra: { reason: 'unknown' } },
  );
}

/** Any number of visits may come before the person's own, since none uses anything up. */
async function openRequest(
  services: Services,
  caller: Caller,
  { token, password, unattended }: wire.RequestOpening,
): Promise<wire.StartedSubmission> {
  // First, so that only a link's holder can try passwords here.
  const { language } = await requestBehind(services, services.db, caller.intake, token);
  const enter = async (tx: Transaction, intake: IntakeRow, now: number): Promise<wire.StartedSubmission> => {
    const request = await requestBehind(services, tx, intake, token);
    await spend(tx, GATE_REQUESTS, `${request.id}:${caller.network}`, now);
    if (!unattended && request.opened_at === null)
      await tx.query
        .updateTable('intake_requests')
        .set({ opened_at: now })
        .where('id', '=', request.id)
        .execute();
    return enterAsRequested(tx, request, now);
  };
  return enterByLink(services, caller, { password, language }, enter);
}

/** Under `/api/v1/intake/:slug`. */
export function openRequestRoute(routes: Routes, services: Services): void {
  routes.post(
    '/open-request',
    {
      schema: {
        tags: ['Intake visitors'],
        operationId: 'openRequest',
        summary: 'Start or resume a submission with a personal link',
        description:
          'A 401 has the `reason` `unknown` for a dead link, and `password_needed` if that is left out.',
        params: wire.slugParams,
        body: wire.requestOpening,
        response: { 201: wire.startedSubmission },
      },
    },
    async ({ intakeCaller, body }, reply) =>
      reply.code(201).send(await openRequest(services, intakeCaller, body)),
  );
}
