/**
 * Personal requests, under /api/v1/workspaces/:workspaceId/intakes/:intakeId/requests. Reading takes `intake:view`,
 * and the rest `intake:manage`. Whatever sends mail takes an active intake (409 otherwise).
 *
 *   POST   (base)                NewRequests     201 CreatedRequests
 *   GET    ?status=&q=&limit=&cursor=            200 Page<IntakeRequest>, newest first
 *   GET    /counts?q=                            200 RequestCounts
 *   GET    /export?status=&q=                    200 a CSV, a row for each request
 *   POST   /bulk                 BulkAction      200 BulkResult; 404 if it knows none of them
 *   GET    /:requestId                           200 {request}
 *   PATCH  /:requestId           RequestChange   200 {request}
 *   POST   /:requestId/resend, /remind, /revoke  200 {request}
 *   POST   /:requestId/new-link  {send?}         200 {request}
 *   DELETE /:requestId                           200 {success: true}; erases its submission too
 */
import * as z from 'zod';
import { id, pageQuery, pathId, timestamp } from '../schemas/common.ts';
import { intakeParams } from './intake.ts';
import { emailAddress, language, prose } from './parts.ts';
import { MAX_PERSON_TEXT, MAX_REQUESTS_AT_ONCE, MAX_TEXT_LENGTH } from './rules.ts';

export const REQUEST_STATUSES = [
  'not_opened',
  'in_progress',
  'submitted',
  'changes_requested',
  'approved',
  'revoked',
] as const;
export type RequestStatus = (typeof REQUEST_STATUSES)[number];

export const REQUEST_FILTERS = [...REQUEST_STATUSES, 'overdue', 'mail_failed'] as const;
export type RequestFilter = (typeof REQUEST_FILTERS)[number];

export const REQUEST_ACTIONS = ['resend', 'remind', 'new_link', 'revoke', 'set_due', 'erase'] as const;
export type RequestAction = (typeof REQUEST_ACTIONS)[number];

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

const dueAt = z.iso.datetime({ offset: true }).nullable();
const timeZone = z
  .string()
  .max(100)
  .refine(isTimeZone, 'Give a time zone such as Europe/Berlin')
  .describe('The one in which mail gives the due date. By default UTC.');
const line = z
  .string()
  .trim()
  .max(MAX_PERSON_TEXT)
  .refine((text) => !/[\p{Cc}\u202a-\u202e\u2066-\u2069]/u.test(text), 'Control characters are not allowed');

const recipient = z.object({
  email: emailAddress,
  name: line.nullish(),
  reference: line.nullish().describe('Such as a client number. The recipient sees it.'),
  language: language.nullish().describe("By default the intake's."),
  dueAt: dueAt.optional().describe('In place of the one for everybody.'),
});
export type NewRecipient = z.output<typeof recipient>;

export const newRequests = z
  .object({
    recipients: z
      .array(recipient)
      .min(1, 'Add at least one person')
      .max(MAX_REQUESTS_AT_ONCE, `At most ${MAX_REQUESTS_AT_ONCE} people go in one call. Split the list`),
    dueAt: dueAt.optional(),
    timeZone: timeZone.optional(),
    message: prose(MAX_TEXT_LENGTH).optional().describe('Your own words, put above the link.'),
    send: z.boolean().default(true).describe('Mail each person their link.'),
  })
  .meta({ id: 'NewRequests' });
export type NewRequests = z.output<typeof newRequests>;

export const requestChange = recipient
  .partial()
  .extend({ dueAt: dueAt.optional(), timeZone: timeZone.optional() })
  .meta({ id: 'RequestChange' });
export type RequestChange = z.output<typeof requestChange>;

const send = z.boolean().optional().describe('Mail the new link. By default true.');
export const newLink = z.object({ send }).nullish();

export const bulkAction = z
  .object({
    action: z.enum(REQUEST_ACTIONS),
    requestIds: z.array(id).min(1).max(MAX_REQUESTS_AT_ONCE),
    send,
    dueAt: dueAt.optional().describe('For `set_due`. Null removes the date.'),
    timeZone: timeZone.optional(),
  })
  .refine((bulk) => bulk.action !== 'set_due' || bulk.dueAt !== undefined, {
    path: ['dueAt'],
    message: 'Give the due date, or null for none',
  })
  .meta({ id: 'RequestBulkAction' });
export type BulkAction = z.output<typeof bulkAction>;

export const bulkResult = z
  .object({ done: z.array(id), skipped: z.array(z.object({ id, reason: z.string() })) })
  .meta({ id: 'RequestBulkResult' });
export type BulkResult = z.output<typeof bulkResult>;

export const requestParams = intakeParams.extend({ requestId: pathId });
export const requestSearch = z.object({
  q: z.string().max(200).optional().describe('Words that the address, name or reference must hold.'),
});
export const requestFilter = requestSearch.extend({ status: z.enum(REQUEST_FILTERS).optional() });
export type RequestFilterQuery = z.output<typeof requestFilter>;
export const requestQuery = pageQuery.extend(requestFilter.shape);
export type RequestQuery = z.output<typeof requestQuery>;

export const intakeRequest = z
  .object({
    id,
    intakeId: id,
    email: z.string(),
    name: z.string().nullable(),
    reference: z.string().nullable(),
    language: z.string().nullable(),
    url: z.string().nullable().describe('The personal link. Null once revoked, and for a viewer.'),
    status: z.enum(REQUEST_STATUSES),
    overdue: z.boolean().describe('Past its due date, with something still owed.'),
    dueAt: timestamp.nullable(),
    submissionId: id.nullable().describe('Once they have started a file.'),
    openedAt: timestamp.nullable(),
    completedAt: timestamp.nullable(),
    remindersStopped: z.boolean().describe('By the recipient.'),
    lastMail: z
      .object({
        kind: z.enum(['link', 'reminder', 'review']),
        status: z.enum(['queued', 'sent', 'failed', 'skipped']),
        error: z.string().nullable(),
        timestamp,
      })
      .nullable(),
    createdAt: timestamp,
  })
  .meta({ id: 'IntakeRequest' });
export type IntakeRequest = z.output<typeof intakeRequest>;

export const requestReply = z.object({ request: intakeRequest });

export const createdRequests = z
  .object({
    requests: z.array(intakeRequest).describe('One for each recipient, in their order.'),
    createdCount: z
      .int()
      .describe('An address and reference that have a request already keep it, and get no second mail.'),
  })
  .meta({ id: 'CreatedRequests' });
export type CreatedRequests = z.output<typeof createdRequests>;

const counts = Object.fromEntries(REQUEST_FILTERS.map((filter) => [filter, z.int()]));
export const requestCounts = z
  .object({ total: z.int(), counts: z.object(counts as Record<RequestFilter, z.ZodInt>) })
  .meta({ id: 'RequestCounts' });
export type RequestCounts = z.output<typeof requestCounts>;
