/**
 * Under /api/v1/workspaces/:workspaceId/intakes/:intakeId/submissions/:submissionId.
 *
 *   POST /review   {decisions}   200 {submission}; 409 unless it has a `reviewStatus`
 *   GET  /review                 200 {review}
 */
import * as z from 'zod';
import { id, timestamp } from '../schemas/common.ts';
import { prose } from './parts.ts';
import { DECISIONS, MAX_TEXT_LENGTH, REVIEW_ACTIONS } from './rules.ts';

const fileDecision = z.object({
  fileId: id,
  decision: z.enum(DECISIONS).nullable().describe('Null undoes the earlier one.'),
  comment: prose(MAX_TEXT_LENGTH).nullish().describe('The visitor reads it.'),
});
export type FileDecision = z.output<typeof fileDecision>;

export const reviewRequest = z.object({
  decisions: z
    .array(fileDecision)
    .min(1, 'Decide on at least one file')
    .max(1000)
    .refine(
      (decisions) => new Set(decisions.map(({ fileId }) => fileId)).size === decisions.length,
      'Name each file once',
    ),
});

const reviewStep = z.object({
  action: z.enum(REVIEW_ACTIONS),
  fileId: id.nullable().describe('Null for a step of the whole submission.'),
  fileName: z.string().nullable(),
  comment: z.string().nullable(),
  reviewer: z.string().nullable().describe("Null for the visitor's steps."),
  timestamp,
});
export type ReviewStep = z.output<typeof reviewStep>;

const review = z
  .object({
    email: z.string().nullable().describe('Where a rejection is mailed. Null when no address is known.'),
    lastMail: z
      .object({ status: z.enum(['queued', 'sent', 'failed', 'skipped']), error: z.string().nullable() })
      .nullable()
      .describe('What became of the latest such mail.'),
    history: z.array(reviewStep).describe('Its latest 1,000 steps, oldest first.'),
  })
  .meta({ id: 'Review' });
export type Review = z.output<typeof review>;

export const reviewReply = z.object({ review });
