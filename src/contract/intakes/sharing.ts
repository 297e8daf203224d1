/**
 * An intake's mail, under /api/v1/workspaces/:workspaceId/intakes/:intakeId. Sending takes `intake:manage` and an
 * active intake (409 otherwise); reading takes `intake:view`.
 *
 *   POST /share-link   {emails, message?}    200 ShareResult
 *   POST /remind       {emails?, message?}   200 ShareResult; by default to each listed address that has not submitted
 *   GET  /share-logs?kind=&limit=&cursor=    200 Page<ShareLogEntry>, newest first
 *   GET  /recipients                         200 Page<Recipient>: all the listed addresses of an email gate, else none
 */
import * as z from 'zod';
import { id, pageQuery, timestamp } from '../schemas/common.ts';
import { emailAddress, prose } from './parts.ts';
import { MAX_SHARE_RECIPIENTS, MAX_TEXT_LENGTH } from './rules.ts';

export const MAIL_KINDS = ['link', 'reminder', 'code', 'notice', 'review'] as const;
export type MailKind = (typeof MAIL_KINDS)[number];

export const shareRequest = z.object({
  emails: z.array(emailAddress).min(1).max(MAX_SHARE_RECIPIENTS),
  message: prose(MAX_TEXT_LENGTH).optional().describe('Your own words, put above the link.'),
});
export type ShareRequest = z.output<typeof shareRequest>;

export const remindRequest = shareRequest.partial().nullish();

export const shareResult = z
  .object({
    sent: z.array(z.string()),
    skipped: z.array(z.object({ email: z.string(), reason: z.string() })),
    failed: z.array(z.object({ email: z.string(), message: z.string() })),
  })
  .meta({ id: 'ShareResult' });
export type ShareResult = z.output<typeof shareResult>;

export const shareLogQuery = pageQuery.extend({ kind: z.enum(MAIL_KINDS).optional() });
export type ShareLogQuery = z.output<typeof shareLogQuery>;

export const shareLogEntry = z
  .object({
    id,
    kind: z.enum(MAIL_KINDS),
    recipient: z.string(),
    status: z.enum(['sent', 'failed', 'skipped']),
    sender: z.string().nullable().describe("The member's address. Null for a code or a notice."),
    timestamp,
    error: z.string().nullable().describe('Why it failed or was skipped.'),
  })
  .meta({ id: 'ShareLogEntry' });
export type ShareLogEntry = z.output<typeof shareLogEntry>;

export const recipient = z
  .object({
    email: z.string(),
    status: z.enum(['nothing_sent', 'not_submitted', 'submitted']),
    submissionId: id.nullable().describe('Their latest submitted one, or else the one under way.'),
    completedAt: timestamp.nullable(),
    lastMailedAt: timestamp.nullable().describe('When the link or a reminder was last sent to them.'),
  })
  .meta({ id: 'Recipient' });
export type Recipient = z.output<typeof recipient>;
