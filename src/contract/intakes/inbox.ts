/**
 * What an intake has collected, under /api/v1/workspaces/:workspaceId/intakes/:intakeId. Erasing takes
 * `intake:manage` and the rest `intake:view`. One file is downloaded through the workspace's file routes.
 *
 *   GET    /submissions?status=&limit=&cursor=   200 Page<Submission>, newest first, once a visitor has started a file
 *   GET    /submissions/:submissionId            200 {submission}
 *   DELETE /submissions/:submissionId            200 {success: true}; erases its files, address and answers
 *   GET    /submissions/:submissionId/archive    200 a ZIP of its files, a folder for each field
 *   GET    /archive                              200 a ZIP of every submitted file, a folder for each submission
 *   GET    /export                               200 a CSV, a row for each submission
 *   GET    /files?limit=&cursor=                 200 Page<IntakeFile>, newest first
 */
import * as z from 'zod';
import { id, pageQuery, pathId, timestamp } from '../schemas/common.ts';
import { fileRecord } from '../schemas/files.ts';
import { responses } from './custom-questions.ts';
import { intakeParams } from './intake.ts';
import { answers, requestSummary, SUBMISSION_STATUSES } from './parts.ts';
import { REVIEW_STATUSES } from './rules.ts';
import { deletedFileCount, reviewStatus, submissionFile } from './visitor.ts';

export const submissionParams = intakeParams.extend({ submissionId: pathId });
export const submissionQuery = pageQuery.extend({
  status: z.enum(SUBMISSION_STATUSES).optional(),
  reviewStatus: z.enum(REVIEW_STATUSES).optional(),
});
export type SubmissionQuery = z.output<typeof submissionQuery>;

export const submission = z
  .object({
    id,
    intakeId: id,
    status: z.enum(SUBMISSION_STATUSES),
    submitterEmail: z.string().nullable().describe('The verified address, behind an email gate.'),
    request: requestSummary.optional().describe('Whose personal link it came through.'),
    answers,
    responses,
    responseLabels: z
      .record(z.string(), z.string())
      .describe('Each of those questions as it was worded then.'),
    reviewStatus,
    changesUrl: z
      .string()
      .optional()
      .describe(
        'The link with which its visitor mends a sent-back submission. Only with `intake:manage`, and not in lists.',
      ),
    files: z.array(submissionFile),
    deletedFileCount,
    createdAt: timestamp,
    completedAt: timestamp.nullable(),
    deletesAt: timestamp.nullable().describe("When the intake's settings will erase it."),
  })
  .meta({ id: 'Submission' });
export type Submission = z.output<typeof submission>;

export const submissionReply = z.object({ submission });

export const intakeFile = fileRecord
  .extend({
    fileId: id.describe('The same as `id`.'),
    submissionId: id,
    submissionStatus: z.enum(SUBMISSION_STATUSES),
    submitterEmail: z.string().nullable(),
    request: requestSummary.optional(),
    fieldId: id,
    fieldKey: z.string(),
    fieldLabel: z.string(),
  })
  .meta({ id: 'IntakeFile' });
export type IntakeFile = z.output<typeof intakeFile>;
