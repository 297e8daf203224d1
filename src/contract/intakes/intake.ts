/**
 * The routes under /api/v1/workspaces/:workspaceId/intakes that build an intake. Reading takes `intake:view` and
 * the rest `intake:manage`. What it collects is in inbox.ts, and its mail in sharing.ts.
 *
 *   GET    ?projectId=&limit=&cursor=          200 Page<Intake>, newest first
 *   POST   (base)          NewIntakeInput      201 {intake}, a draft
 *   GET    /:intakeId                          200 {intake}
 *   PATCH  /:intakeId      IntakeChangeInput   200 {intake}; what is left out stays, within `branding` and `questions` too
 *   DELETE /:intakeId                          200 {success: true}; its files are kept
 *   POST   /:intakeId/duplicate                201 {intake}, a draft with a link and field keys of its own
 *   POST   /:intakeId/activate                 200 {intake}; 400 for an email gate with no address; 409 if used up or expired
 *   POST   /:intakeId/disable                  200 {intake}; 409 for a draft
 *   GET    /:intakeId/logo                     200 the image
 */

import * as z from 'zod';
import { canFrame } from '../origins.ts';
import { LARGEST_FILE_SIZE } from '../plans.ts';
import { id, label, pageQuery, pathId, timestamp } from '../schemas/common.ts';
import { expected } from '../schemas/expected.ts';
import { origin, retentionDays } from '../schemas/projects.ts';
import { customQuestion, questionDrafts } from './custom-questions.ts';
import {
  branding,
  chosenKey,
  emailAddress,
  language,
  prose,
  questions,
  reminders,
  uploadField,
} from './parts.ts';
import {
  ACCESS_MODES,
  FIELD_CATEGORIES,
  INTAKE_STATUSES,
  MAX_ALLOWED_EMAILS,
  MAX_EMBED_ORIGINS,
  MAX_FIELDS,
  MAX_FILES_PER_FIELD,
  MAX_TEXT_LENGTH,
} from './rules.ts';

/** Proxies refuse a reply whose headers pass 4 kB, and all the origins go into one. */
const MAX_EMBED_ORIGIN_LENGTH = 120;

const workspaceParams = z.object({ workspaceId: pathId });
export const intakeParams = workspaceParams.extend({ intakeId: pathId });
export const intakeQuery = pageQuery.extend({ projectId: id.optional() });

export const fieldDraft = z.object({
  id: z.string().max(100).optional().describe('Of the field to change. A new field is given one.'),
  key: chosenKey
    .optional()
    .describe(
      'Made from the label if left out. It never changes, but that a made one follows the label in a duplicate without files.',
    ),
  label,
  description: prose(MAX_TEXT_LENGTH).nullish(),
  required: z.boolean().default(true),
  minFiles: z
    .int()
    .min(1)
    .max(MAX_FILES_PER_FIELD)
    .optional()
    .describe('By default 1, and at most `maxFiles`.'),
  maxFiles: z.int().min(1).max(MAX_FILES_PER_FIELD).default(1),
  allowedCategories: z.array(z.enum(FIELD_CATEGORIES)).max(20).default([]),
});
export type FieldDraft = z.output<typeof fieldDraft>;

const brandingChange = z
  .object({
    logo: z.string().nullable().describe('A base64 `data:` URL of a PNG, JPEG, WebP or GIF of up to 512 kB.'),
    color: z
      .string()
      .regex(/^#[\da-fA-F]{6}$/, 'Give a colour such as #1a73e8')
      .toLowerCase()
      .nullable(),
    welcomeText: prose(MAX_TEXT_LENGTH).nullable(),
    thankYouText: prose(MAX_TEXT_LENGTH).nullable(),
  })
  .partial();

const embedOrigin = origin
  .refine(canFrame, 'Give an http or https site by its name or IPv4 address, such as https://www.example.com')
  .refine(
    (site) => site.length <= MAX_EMBED_ORIGIN_LENGTH,
    `A site has at most ${MAX_EMBED_ORIGIN_LENGTH} characters`,
  );

const options = z.object({
  password: z
    .string()
    .min(1)
    .max(200)
    .overwrite((typed) => typed.trim() || typed)
    .describe('Needed for a password gate, and never returned. Spaces around it are dropped.'),
  allowedEmails: z
    .array(emailAddress)
    .max(MAX_ALLOWED_EMAILS, `The list holds at most ${MAX_ALLOWED_EMAILS} addresses. Remove some`)
    .describe('1 to 50 for an email gate. A draft may leave it out.'),
  folderPath: z.string().describe('By default the top of the project.'),
  folderPerSubmission: z
    .boolean()
    .describe("Put each submission's files in a folder of its own, inside `folderPath`."),
  embedOrigins: z
    .array(embedOrigin)
    .max(MAX_EMBED_ORIGINS, `At most ${MAX_EMBED_ORIGINS} sites may embed an intake. Remove some`)
    .describe('The sites that may show the page in a frame. By default none.'),
  expiresAt: z.iso.datetime({ offset: true }).nullable(),
  maxFileSize: z
    .int()
    .min(1)
    .max(LARGEST_FILE_SIZE, 'A file can be at most 5 GiB')
    .nullable()
    .describe("The plan's limit holds too."),
  maxSubmissions: z.int().min(1).max(1_000_000).nullable(),
  retentionDays: retentionDays.describe('Days after a submission at which it is erased, with its files.'),
  unsubmittedDays: retentionDays.unwrap().describe('Days that unsubmitted files are kept. By default 30.'),
  unsubmittedBytes: z.int().min(1).describe('The most that unsubmitted files may take. By default 2 GiB.'),
  branding: brandingChange,
  language: language
    .nullable()
    .describe("Of the page and visitors' mail. By default the browser's, and `en` for mail."),
  questions: questions.partial(),
  customQuestions: questionDrafts,
  review: z.boolean().describe('Each submission waits to be approved or sent back.'),
  webhookId: id.nullable().describe('An endpoint that gets `intake.completed` whatever its filters say.'),
  replyTo: emailAddress.nullable().describe('Where replies to the mail that visitors get will go.'),
  reminders: reminders.partial().nullable(),
  notifyOwner: z.boolean().describe('Mail the member who made the intake about each submission.'),
});

export const newIntake = z
  .object({
    name: label,
    projectId: id.describe('It cannot change once the intake has received a file.'),
    accessMode: z.enum(ACCESS_MODES),
    uploadFields: z.array(fieldDraft).min(1, 'Add at least one field').max(MAX_FIELDS),
    ...options.partial().shape,
  })
  .meta({ id: 'NewIntake' });
export type NewIntake = z.output<typeof newIntake>;
export type NewIntakeInput = z.input<typeof newIntake>;

export const intakeChange = newIntake.partial().extend({ expected }).meta({ id: 'IntakeChange' });
export type IntakeChange = z.output<typeof intakeChange>;
export type IntakeChangeInput = z.input<typeof intakeChange>;

export const intake = z
  .object({
    id,
    workspaceId: id,
    projectId: id,
    name: z.string(),
    slug: z.string(),
    url: z.string().describe('The link for visitors.'),
    status: z.enum(INTAKE_STATUSES),
    accessMode: z.enum(ACCESS_MODES),
    hasPassword: z.boolean(),
    passwordVersion: z
      .string()
      .nullable()
      .describe('Changes whenever a password is set, for use in `expected`.'),
    allowedEmails: z.array(z.string()),
    folderPath: z.string(),
    folderPerSubmission: z.boolean(),
    embedOrigins: z.array(z.string()),
    uploadFields: z.array(uploadField),
    expiresAt: timestamp.nullable(),
    maxFileSize: z.int().nullable(),
    maxSubmissions: z.int().nullable(),
    retentionDays: z.int().nullable(),
    unsubmittedDays: z.int(),
    unsubmittedBytes: z.int(),
    branding,
    language: language.nullable(),
    questions,
    customQuestions: z.array(customQuestion),
    review: z.boolean(),
    webhookId: id.nullable(),
    replyTo: z.string().nullable(),
    reminders,
    notifyOwner: z.boolean(),
    submissionCount: z.int().describe('Finalized so far, erased ones included.'),
    erasedSubmissionCount: z.int().describe('How many of those have been erased.'),
    oneTimeLinkUsed: z.boolean().describe('The link is closed for good, whatever the gate is changed to.'),
    lastSubmissionAt: timestamp.nullable(),
    createdAt: timestamp,
    updatedAt: timestamp,
  })
  .meta({ id: 'Intake' });
export type Intake = z.output<typeof intake>;

export const intakeReply = z.object({ intake });
