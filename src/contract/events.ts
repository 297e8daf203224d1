import * as z from 'zod';
import { QUOTAS, THRESHOLDS } from './dashboard/thresholds.ts';
import { responses } from './intakes/custom-questions.ts';
import { requestSummary } from './intakes/parts.ts';
import { id, timestamp } from './schemas/common.ts';
import { fileObject } from './schemas/files.ts';

const intakeFile = fileObject.extend({ fieldId: z.string(), fieldKey: z.string(), fieldLabel: z.string() });

const submissionData = z.object({
  intakeId: id,
  intakeSlug: z.string(),
  submissionId: id,
  workspaceId: id,
  projectId: id,
  folderPath: z.string(),
  completedAt: timestamp,
  files: z.array(intakeFile),
  request: requestSummary.optional().describe('Present when it came through a personal link.'),
  submitter: z.object({ email: z.string() }).optional().describe('Present when the address was verified.'),
  answers: z
    .object({ name: z.string(), reference: z.string(), note: z.string() })
    .partial()
    .optional()
    .describe('Present when the intake asks any questions.'),
  responses: responses.optional(),
});

/** The `data` of each webhook event. */
export const EVENT_DATA = {
  'file.uploaded': fileObject,
  'file.updated': fileObject,
  'file.deleted': z.object({ fileId: id, projectId: id, path: z.string(), name: z.string() }),
  'file.quarantined': z.object({
    fileId: id,
    projectId: id,
    path: z.string(),
    name: z.string(),
    reason: z.string().describe('What the scanners found.'),
    metadata: fileObject.shape.metadata,
  }),
  'upload.failed': z.object({
    uploadId: id,
    fileId: id,
    projectId: id,
    originalName: z.string(),
    failureReason: z.string(),
    metadata: fileObject.shape.metadata,
  }),
  'intake.completed': submissionData,
  'intake.resubmitted': submissionData,
  'intake.approved': submissionData,
  'usage.threshold': z.object({
    workspaceId: id,
    plan: z.string(),
    limit: z.enum(QUOTAS).describe('Its name among the limits.'),
    threshold: z.literal(THRESHOLDS).describe('In percent.'),
    used: z.int(),
    allowed: z.int(),
    month: z.string().describe('Such as `2026-01`, in UTC.'),
  }),
};

export type EventType = keyof typeof EVENT_DATA;
export type EventData<Type extends EventType> = z.output<(typeof EVENT_DATA)[Type]>;

export const EVENT_TYPES = Object.keys(EVENT_DATA) as EventType[];
