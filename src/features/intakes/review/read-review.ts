import { notFound } from '../../../contract/errors.ts';
import type { Submission } from '../../../contract/intakes/inbox.ts';
import type { Review } from '../../../contract/intakes/review.ts';
import { roleCan } from '../../../contract/roles.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Member } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { findSubmission, getSubmission } from '../inbox/submissions.ts';
import { wayBackTo } from './changes-link.ts';
import { lastChangesMail } from './changes-mail.ts';
import { historyOf } from './history.ts';

/** With its `changesUrl`, which would let a viewer change files. */
export async function submissionFor(
  services: Services,
  member: Member,
  intake: IntakeRow,
  id: string,
): Promise<Submission> {
  const submission = await getSubmission(services, intake, id);
  if (submission.reviewStatus !== 'changes_requested' || !roleCan(member.role, 'intake:manage'))
    return submission;
  const row = await findSubmission(services.db, intake.id, id);
  return { ...submission, changesUrl: row && (await wayBackTo(services, services.db, intake, row))?.url };
}

export async function readReview(services: Services, intake: IntakeRow, id: string): Promise<Review> {
  const { db } = services;
  const submission = await findSubmission(db, intake.id, id);
  if (submission === undefined) throw notFound('submission');
  return {
    email: (await wayBackTo(services, db, intake, submission))?.email ?? null,
    lastMail: await lastChangesMail(db, submission),
    history: await historyOf(db, id),
  };
}
