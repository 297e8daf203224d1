/** The way back into a submission that was sent back. Like a personal link, it is signed and not stored. */
import { ApiError } from '../../../contract/errors.ts';
import * as wire from '../../../contract/intakes/visitor.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { IntakeRow, SubmissionRow } from '../../../platform/database/tables/intakes.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import type { Signer } from '../../../platform/signing/signer.ts';
import { findSubmission } from '../inbox/submissions.ts';
import { linkTo } from '../intake-shapes.ts';
import { admitsAddress, checkOpenToVisitors } from '../intake-status.ts';
import { linkOf, requestOf, signedToken } from '../requests/links.ts';
import { GATE_REQUESTS, spend } from '../visiting/limits.ts';
import { enterByLink } from '../visiting/password-gate.ts';
import { grantToken } from '../visiting/tokens.ts';
import type { Caller } from '../visiting/visit.ts';

function tokenOf(signer: Signer, { id, intake_id }: SubmissionRow): string {
  return signedToken(signer, 'intake-changes', id, intake_id);
}

/** A person who was asked has only their personal link, so that revoking it shuts them out. */
function hasOwnLink(intake: IntakeRow, { request_id, email }: SubmissionRow): boolean {
  return request_id === null && (email === null || admitsAddress(intake, email));
}

export interface WayBack {
  url: string;
  email: string | null;
  name: string | null;
  language: IntakeRow['language'];
}

/** Gives nothing for a visitor whom the owner has shut out. */
export async function wayBackTo(
  services: Services,
  db: Executor,
  intake: IntakeRow,
  submission: SubmissionRow,
): Promise<WayBack | undefined> {
  if (hasOwnLink(intake, submission)) {
    const url = `${linkTo(services, intake)}#c=${tokenOf(services.signer.current, submission)}`;
    return { url, email: submission.email, name: null, language: intake.language };
  }
  const request = await requestOf(db, submission);
  if (request?.revoked_at !== null) return undefined;
  return {
    url: linkOf(services, intake, request),
    email: request.email,
    name: request.name,
    language: request.language ?? intake.language,
  };
}

/** It goes on working once the submission is mended, and then leads to the receipt. */
async function submissionBehind(
  services: Services,
  db: Executor,
  intake: IntakeRow,
  token: string,
): Promise<SubmissionRow> {
  if (intake.state === 'disabled') checkOpenToVisitors(intake, services.clock.now());
  const submission = await findSubmission(db, intake.id, token.split('.')[0] ?? '');
  if (
    submission &&
    hasOwnLink(intake, submission) &&
    services.signer.recognises(token, (signer) => tokenOf(signer, submission))
  )
    return submission;
  throw new ApiError('UNAUTHORIZED', 'This link is wrong, or its submission is gone. Ask whoever sent it.', {
    extra: { reason: 'unknown' },
  });
}

async function openSubmission(
  services: Services,
  caller: Caller,
  { token, password }: wire.SubmissionOpening,
): Promise<wire.StartedSubmission> {
  // First, so that only a link's holder can try passwords here.
  await submissionBehind(services, services.db, caller.intake, token);
  return enterByLink(services, caller, { password }, async (tx, intake, now) => {
    const { id } = await submissionBehind(services, tx, intake, token);
    await spend(tx, GATE_REQUESTS, `${id}:${caller.network}`, now);
    return grantToken(tx, id, now);
  });
}

/** Under `/api/v1/intake/:slug`. */
export function openSubmissionRoute(routes: Routes, services: Services): void {
  routes.post(
    '/open-submission',
    {
      schema: {
        tags: ['Intake visitors'],
        operationId: 'openSubmission',
        summary: 'Return to a submission that was sent back',
        description:
          'A 401 has the `reason` `unknown` for a dead link, and `password_needed` if that is left out.',
        params: wire.slugParams,
        body: wire.submissionOpening,
        response: { 201: wire.startedSubmission },
      },
    },
    async ({ intakeCaller, body }, reply) =>
      reply.code(201).send(await openSubmission(services, intakeCaller, body)),
  );
}
