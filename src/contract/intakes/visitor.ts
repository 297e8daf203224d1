/**
 * The routes under /api/v1/intake/:slug. A page takes only types from here; its rules are in rules.ts.
 *
 *   GET    (base)                                           200 IntakeMetadata
 *   GET    /logo                                            200 the image
 *   POST   /submissions                                     201 StartedSubmission; 403 behind a password or email gate
 *   POST   /verify-password            {password}           201 StartedSubmission; 401 if wrong
 *   POST   /request-email-otp          {email}              202 {success: true}, listed or not
 *   POST   /verify-email-otp           {email, code}        201 StartedSubmission (resumes an unfinalized one); 401 if wrong
 *   POST   /open-request               {token, password?}   201 StartedSubmission (resumes that person's); 401 if dead
 *   POST   /open-submission            {token, password?}   201 StartedSubmission (of a sent-back one); 401 if dead
 *
 * With `Authorization: Bearer <submissionToken>` (a 401 gives its TokenFault as `reason`):
 *
 *   GET    /submission                                      200 VisitorSubmission; after finalize, the receipt
 *   POST   /uploads/session            NewIntakeSession     201 CreatedSession; 400 past maxFiles or outside the categories
 *   POST   /uploads/complete           {uploadId}           202 Completion
 *   GET    /uploads/session/:uploadId                       200 {session}
 *   DELETE /uploads/session/:uploadId                       200 {success: true}; only while PENDING or UPLOADING
 *   DELETE /files/:fileId                                   200 {success: true}; takes back any upload but an approved one
 *   POST   /finalize                   {answers?, fileIds?} 200 Finalized; 409 while a file is processing; 400 with a detail
 *                                                           for each field that lacks a file (`field` is its key) and each
 *                                                           missing answer (`answers.name`, `responses.<key>`)
 *
 * A draft or deleted intake is 404. For another closed one the base gives the status and all else is 410, but for
 * the receipt and a repeated finalize. Once finalized, a token gets 409 from the other routes, unless a review
 * sends the submission back. Any route may answer 429 with `Retry-After`.
 */
import * as z from 'zod';
import { id, pathId, timestamp } from '../schemas/common.ts';
import { declaredFile, SESSION_STATUSES, uploadSession } from '../schemas/uploads.ts';
import { customQuestion, responses } from './custom-questions.ts';
import {
  answers,
  branding,
  emailAddress,
  language,
  questions,
  requestSummary,
  SUBMISSION_STATUSES,
  uploadField,
} from './parts.ts';
import { ACCESS_MODES, DECISIONS, INTAKE_STATUSES, REVIEW_STATUSES } from './rules.ts';

export const slugParams = z.object({ slug: z.string() });
export const visitorUploadParams = slugParams.extend({ uploadId: pathId });
export const visitorFileParams = slugParams.extend({ fileId: pathId });

export const intakeMetadata = z
  .object({
    name: z.string(),
    status: z.enum(INTAKE_STATUSES).exclude(['draft']),
    accessMode: z.enum(ACCESS_MODES),
    uploadFields: z.array(uploadField),
    maxFileSize: z.int().describe('In bytes, for each file.'),
    extraExtensions: z.array(z.string()).describe('Further extensions that it takes. `*` means any name.'),
    branding,
    language: language.nullable().describe("Null for the browser's."),
    questions,
    customQuestions: z.array(customQuestion),
    expiresAt: timestamp.nullable(),
  })
  .meta({ id: 'IntakeMetadata' });
export type IntakeMetadata = z.output<typeof intakeMetadata>;

/** Why a token is turned away. After `gate_changed`, passing the gate with it as the bearer keeps the submission. */
export type TokenFault = 'unknown' | 'expired' | 'receipt_expired' | 'unlisted' | 'gate_changed';

export const passwordAttempt = z.object({ password: z.string().max(1000) });
export const codeRequest = z.object({ email: emailAddress });
export const codeAttempt = z.object({ email: emailAddress, code: z.string().trim().max(100) });

export const requestOpening = z.object({
  token: z.string().max(200).describe('What follows `#r=` in the link.'),
  password: passwordAttempt.shape.password.optional().describe('Needed behind a password gate.'),
  unattended: z
    .boolean()
    .optional()
    .describe('The caller may be a mail scanner, so the request does not count as opened.'),
});
export type RequestOpening = z.output<typeof requestOpening>;

export const submissionOpening = requestOpening
  .omit({ unattended: true })
  .extend({ token: requestOpening.shape.token.describe('What follows `#c=` in the link.') });
export type SubmissionOpening = z.output<typeof submissionOpening>;

export const startedSubmission = z
  .object({
    submissionId: id,
    submissionToken: z.string().describe('The bearer token for this submission, good for 24 hours.'),
    expiresAt: timestamp,
  })
  .meta({ id: 'StartedSubmission' });
export type StartedSubmission = z.output<typeof startedSubmission>;

export const newIntakeSession = declaredFile
  .extend({
    fieldId: z.string().max(100),
    filename: z.string().describe("A name with a supported extension. It goes in the field's folder."),
    fingerprint: z
      .string()
      .regex(/^[\w-]{1,100}$/)
      .optional()
      .describe(
        'Your own mark for the bytes. An unfinished upload with the same mark, name and field is replaced, and a finished one gives 409.',
      ),
    replaces: id.optional().describe('Which rejected file of the field it is for, if there are several.'),
  })
  .meta({ id: 'NewIntakeSession' });
export type NewIntakeSession = z.output<typeof newIntakeSession>;

export const visitorSessionReply = z.object({ session: uploadSession });

export const submissionFile = z
  .object({
    uploadId: id,
    fileId: id,
    fieldId: id.describe('May name a field that the owner has since removed. The file is still submitted.'),
    fieldKey: z.string(),
    fieldLabel: z.string(),
    name: z.string(),
    sizeBytes: z.int(),
    status: z.enum(SESSION_STATUSES).exclude(['CANCELLED']),
    failureReason: z.string().nullable(),
    fingerprint: z.string().optional().describe('As given when its session was created.'),
    decision: z.enum(DECISIONS).optional().describe("The reviewer's, once there is one."),
    comment: z.string().optional().describe("The reviewer's words on it."),
    isNew: z
      .boolean()
      .optional()
      .describe('True for one that was added to a sent-back submission, until the next finalize.'),
    replacedBy: id
      .optional()
      .describe("The new file that takes a rejected one's place at the next finalize."),
  })
  .meta({ id: 'SubmissionFile' });
export type SubmissionFile = z.output<typeof submissionFile>;

export const deletedFileCount = z
  .int()
  .describe('Files that arrived and have since been deleted. They are not in `files`.');

export const reviewStatus = z
  .enum(REVIEW_STATUSES)
  .nullable()
  .describe(
    'Null before finalize, and without `review`. With `changes_requested`, its visitor can change it again.',
  );

export const visitorSubmission = z
  .object({
    submissionId: id,
    status: z.enum(SUBMISSION_STATUSES),
    email: z.string().nullable().describe('The verified address, behind an email gate.'),
    request: requestSummary
      .extend({ language: language.nullable(), dueAt: timestamp.nullable() })
      .optional()
      .describe('Whose personal link leads to it.'),
    answers,
    responses,
    reviewStatus,
    files: z.array(submissionFile).describe('Oldest first. After finalize, only those that were submitted.'),
    deletedFileCount,
    expiresAt: timestamp.describe('When the token lapses.'),
    completedAt: timestamp.nullable(),
  })
  .meta({ id: 'VisitorSubmission' });
export type VisitorSubmission = z.output<typeof visitorSubmission>;

export const finalizeRequest = answers
  .extend({
    answers: answers.optional(),
    responses: z
      .record(z.string(), z.unknown())
      .nullish()
      .describe(
        'By the key of each custom question. In a later finalize, what is left out stays, and null clears.',
      ),
    fileIds: z
      .array(id)
      .max(1000)
      .optional()
      .describe(
        'The files that the visitor saw. If others are ready or on their way, or one is gone, it is 409.',
      ),
  })
  .describe('The answers go under `answers`, or at the top level.')
  .nullish();

export type FinalizeRequest = z.output<typeof finalizeRequest>;

export const finalized = z.object({ submissionId: id, completedAt: timestamp }).meta({ id: 'Finalized' });
export type Finalized = z.output<typeof finalized>;
