import { submissionParams, submissionReply } from '../../../contract/intakes/inbox.ts';
import { reviewReply, reviewRequest } from '../../../contract/intakes/review.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { manage, tags, view } from '../route-options.ts';
import { reviewSubmission } from './decide.ts';
import { readReview, submissionFor } from './read-review.ts';

const PATH = '/intakes/:intakeId/submissions/:submissionId/review';

export function reviewRoutes(routes: Routes, services: Services): void {
  routes.post(
    PATH,
    {
      config: manage,
      schema: {
        tags,
        operationId: 'reviewSubmission',
        summary: "Approve or reject a submission's files",
        description:
          'A rejection reopens the submission, and its visitor gets one mail for the call. Repeating a call changes nothing.',
        params: submissionParams,
        body: reviewRequest,
        response: { 200: submissionReply },
      },
    },
    async ({ member, intake, params: { submissionId }, body }) => {
      await reviewSubmission(services, member, { intakeId: intake.id, submissionId }, body.decisions);
      return { submission: await submissionFor(services, member, intake, submissionId) };
    },
  );

  routes.get(
    PATH,
    {
      config: view,
      schema: {
        tags,
        operationId: 'getSubmissionReview',
        summary: "Read a submission's review history",
        params: submissionParams,
        response: { 200: reviewReply },
      },
    },
    async ({ intake, params }) => ({ review: await readReview(services, intake, params.submissionId) }),
  );
}
