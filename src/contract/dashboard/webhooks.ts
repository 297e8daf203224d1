import * as z from 'zod';
import { EVENT_TYPES, type EventType } from '../events.ts';
import { parseUrl } from '../origins.ts';
import { id, pageQuery, pathId } from '../schemas/common.ts';
import { expected } from '../schemas/expected.ts';
import { UPLOAD_SOURCES, type UploadSource } from '../schemas/files.ts';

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

export interface Webhook {
  id: string;
  url: string;
  description: string;
  events: EventType[];
  sources: UploadSource[];
  /** Null for all projects. Empty once every project that it named has been deleted. */
  projectIds: string[] | null;
  enabled: boolean;
  disabledReason: 'manual' | 'failing' | null;
  /** When the failures began, if nothing has succeeded since. */
  failingSince: string | null;
  /** Until then, deliveries are signed with the previous secret as well. */
  previousSecretExpiresAt: string | null;
  createdAt: string;
  updatedAt: string;
}

export interface WebhookWithSecret {
  webhook: Webhook;
  /** Shown only in this reply. */
  secret: string;
}

/** One event for one endpoint. */
export interface Delivery {
  id: string;
  eventId: string;
  type: DeliveredType;
  /** What the event is about, such as a file's name. Empty once that is erased. */
  subject: string;
  status: DeliveryStatus;
  attemptCount: number;
  lastResponseStatus: number | null;
  /** Null when nothing is owed, and while an attempt is under way. */
  nextAttemptAt: string | null;
  /** Whether details of a deleted file or submission have been removed from it. */
  erased: boolean;
  canResend: boolean;
  createdAt: string;
}

export type HeaderValues = Record<string, string>;

export interface DeliveryAttempt {
  number: number;
  startedAt: string;
  durationMs: number;
  succeeded: boolean;
  request: { url: string; headers: HeaderValues; body: string };
  /** Null if none came. */
  response: { status: number; headers: HeaderValues; body: string; truncated: boolean } | null;
  /** Why it failed. */
  error: string | null;
}

export interface DeliveryDetail {
  delivery: Delivery;
  /** Newest first. */
  attempts: DeliveryAttempt[];
}
