import * as z from 'zod';
import { EVENT_TYPES, type EventType } from '../events.ts';
import { parseUrl } from '../origins.ts';
import { id, pageQuery, pathId, timestamp } from '../schemas/common.ts';
import { expected } from '../schemas/expected.ts';
import { UPLOAD_SOURCES } from '../schemas/files.ts';

/** Types added later go only to endpoints that name them, so this list never grows. */
export const DEFAULT_EVENTS: EventType[] = [
  'file.uploaded',
  'file.updated',
  'file.deleted',
  'intake.completed',
];

/** Sent only when somebody asks for it, with `{ webhookId }` as its data. */
export const TEST_EVENT = 'webhook.test';
export type DeliveredType = EventType | typeof TEST_EVENT;

/** `pending` is owed. `skipped` was never tried, because the endpoint was disabled. */
export const DELIVERY_STATUSES = ['pending', 'delivered', 'failed', 'skipped'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

const MAX_URL_LENGTH = 2048;

function problemWithUrl(text: string): string | undefined {
  if (!/^https?:\/\/[^\p{Cc}]+$/iu.test(text) || !parseUrl(text))
    return 'Give a whole URL that starts with https:// or http://';
  const { username, password, port, href } = new URL(text);
  if (username || password)
    return 'Leave the user name and password out. The signature proves who is calling';
  if (port === '0') return 'Port 0 cannot be reached';
  return href.length > MAX_URL_LENGTH ? 'A URL may have at most 2,048 characters' : undefined;
}

const endpointUrl = z
  .string()
  .trim()
  .transform((text, context) => {
    const message = problemWithUrl(text);
    if (message === undefined) return new URL(text).href.replace(/#.*/, '');
    context.addIssue({ code: 'custom', message });
    return z.NEVER;
  });

export const newWebhook = z.object({
  url: endpointUrl,
  description: z
    .string()
    .trim()
    .max(200)
    .regex(/^\P{Cc}*$/u, 'Control characters are not allowed')
    .optional(),
  events: z.array(z.enum(EVENT_TYPES)).min(1, 'Choose at least one event').optional(),
  sources: z.array(z.enum(UPLOAD_SOURCES)).min(1, 'Choose at least one source').optional(),
  projectIds: z.array(id).min(1, 'Choose at least one project, or all of them').max(500).nullish(),
});
export type NewWebhook = z.output<typeof newWebhook>;

export const webhookChanges = newWebhook.partial().extend({ enabled: z.boolean().optional(), expected });
export type WebhookChanges = z.output<typeof webhookChanges>;

export const rotation = z.object({ overlap: z.boolean().default(false), expected });
export type Rotation = z.output<typeof rotation>;

export const resendSince = z.object({
  since: z.union(
    [z.iso.datetime({ offset: true }), z.iso.date()],
    'Give a date, or a time such as 2030-01-31T09:00:00Z',
  ),
});

export const webhookParams = z.object({ webhookId: pathId });
export const deliveryParams = webhookParams.extend({ deliveryId: pathId });

export const deliveryQuery = pageQuery.extend({ status: z.enum(DELIVERY_STATUSES).optional() });
export type DeliveryQuery = z.output<typeof deliveryQuery>;

export const webhook = z
  .object({
    id,
    url: z.string(),
    description: z.string(),
    events: z.array(z.enum(EVENT_TYPES)),
    sources: z.array(z.enum(UPLOAD_SOURCES)),
    projectIds: z
      .array(id)
      .nullable()
      .describe('Null for all projects. Empty once every project that it named has been deleted.'),
    enabled: z.boolean(),
    disabledReason: z.enum(['manual', 'failing']).nullable(),
    failingSince: timestamp.nullable().describe('When the failures began, if nothing has succeeded since.'),
    previousSecretExpiresAt: timestamp
      .nullable()
      .describe('Until then, deliveries are signed with the previous secret as well.'),
    createdAt: timestamp,
    updatedAt: timestamp,
  })
  .meta({ id: 'Webhook' });
export type Webhook = z.output<typeof webhook>;

export const webhookWithSecret = z.object({
  webhook,
  secret: z.string().describe('Shown only in this reply.'),
});
export type WebhookWithSecret = z.output<typeof webhookWithSecret>;

export const delivery = z
  .object({
    id,
    eventId: z.string(),
    type: z.enum([...EVENT_TYPES, TEST_EVENT]),
    subject: z
      .string()
      .describe("What the event is about, such as a file's name. Empty once that is erased."),
    status: z.enum(DELIVERY_STATUSES),
    attemptCount: z.int(),
    lastResponseStatus: z.int().nullable(),
    nextAttemptAt: timestamp
      .nullable()
      .describe('Null when nothing is owed, and while an attempt is under way.'),
    erased: z
      .boolean()
      .describe('Whether details of a deleted file or submission have been removed from it.'),
    canResend: z.boolean(),
    createdAt: timestamp,
  })
  .meta({ id: 'Delivery', description: 'One event for one endpoint.' });
export type Delivery = z.output<typeof delivery>;

const headers = z.record(z.string(), z.string());
export type HeaderValues = z.output<typeof headers>;

const deliveryAttempt = z
  .object({
    number: z.int(),
    startedAt: timestamp,
    durationMs: z.number(),
    succeeded: z.boolean(),
    request: z.object({ url: z.string(), headers, body: z.string() }),
    response: z
      .object({ status: z.int(), headers, body: z.string(), truncated: z.boolean() })
      .nullable()
      .describe('Null if none came.'),
    error: z.string().nullable().describe('Why it failed.'),
  })
  .meta({ id: 'DeliveryAttempt' });
export type DeliveryAttempt = z.output<typeof deliveryAttempt>;

export const deliveryDetail = z.object({
  delivery,
  attempts: z.array(deliveryAttempt).describe('Newest first.'),
});
export type DeliveryDetail = z.output<typeof deliveryDetail>;

export const webhookReply = z.object({ webhook });
export const deliveryReply = z.object({ delivery });
