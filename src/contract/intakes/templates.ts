/**
 * The routes under /api/v1/workspaces/:workspaceId/intake-templates. Reading takes `intake:view` and the rest
 * `intake:manage`.
 *
 *   GET    (base)                     200 Page<TemplateSummary>, newest first
 *   POST   (base)      NewTemplate    201 {template}; 409 for a name that is taken, or past the limit
 *   GET    /:templateId               200 {template}
 *   DELETE /:templateId               200 {success: true}; intakes that were made from it stay
 */

import * as z from 'zod';
import { id, label, pathId, timestamp } from '../schemas/common.ts';
import { intake } from './intake.ts';
import { branding, uploadField } from './parts.ts';

export const templateParams = z.object({ workspaceId: pathId, templateId: pathId });

export const newTemplate = z.object({
  intakeId: id.describe('The intake whose settings are copied.'),
  name: label,
  replace: z.boolean().default(false).describe('Take the place of a template that has this name.'),
});
export type NewTemplate = z.output<typeof newTemplate>;

/** What is asked and how, but not of whom, until when, or where the files go. */
export const templateSettings = intake
  .pick({
    name: true,
    accessMode: true,
    questions: true,
    customQuestions: true,
    review: true,
    language: true,
    replyTo: true,
    reminders: true,
    folderPerSubmission: true,
    maxFileSize: true,
    retentionDays: true,
  })
  .extend({
    uploadFields: z.array(uploadField.omit({ id: true, key: true })),
    branding: branding
      .omit({ logoUrl: true })
      .extend({ logo: z.string().nullable().describe('A `data:` URL.') }),
  })
  .describe('With a `projectId`, and a `password` for that gate, this is a body that creates an intake.');
export type TemplateSettings = z.output<typeof templateSettings>;

export const templateSummary = z
  .object({ id, name: z.string(), fieldLabels: z.array(z.string()), createdAt: timestamp })
  .meta({ id: 'IntakeTemplateSummary' });
export type TemplateSummary = z.output<typeof templateSummary>;

export const template = templateSummary.extend({ settings: templateSettings }).meta({ id: 'IntakeTemplate' });
export type Template = z.output<typeof template>;

export const templateReply = z.object({ template });
