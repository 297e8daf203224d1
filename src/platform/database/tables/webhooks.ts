import type { DeliveredType, DeliveryStatus, HeaderValues } from '../../../contract/dashboard/webhooks.ts';
import type { EventType } from '../../../contract/events.ts';
import type { UploadSource } from '../../../contract/schemas/files.ts';
import type { Flag, Json, Time } from '../codec.ts';

export interface WebhookRow {
  id: string;
  workspace_id: string;
  url: string;
  description: string;
  events: Json<EventType[]>;
  sources: Json<UploadSource[]>;
  /** Null for all projects. */
  project_ids: Json<string[]> | null;
  sealed_secret: string;
  previous_sealed_secret: string | null;
  previous_secret_expires_at: Time | null;
  /** The first and the latest failure since the last success. */
  failing_since: Time | null;
  last_failed_at: Time | null;
  /** Null while it is enabled. */
  disabled_reason: 'manual' | 'failing' | null;
  /** Set while the owners have yet to be told that it was disabled. */
  notice_due_at: Time | null;
  created_at: Time;
  updated_at: Time;
  /** The row goes once its log has. */
  deleted_at: Time | null;
}

/** One event for one endpoint. Each holds its own copy, so that it is erased whatever is owed to others. */
export interface DeliveryRow {
  id: string;
  webhook_id: string;
  event_id: string;
  type: DeliveredType;
  /** The event's `data` as JSON, with empty file URLs. */
  data: string;
  status: DeliveryStatus;
  /** Set exactly while it is pending. During an attempt, when the worker's lease lapses. */
  next_attempt_at: Time | null;
  leased_by: string | null;
  attempt_count: number;
  /** Its place in the retry schedule, which a resend starts again. */
  failures: number;
  last_response_status: number | null;
  is_erased: Flag;
  created_at: Time;
  ended_at: Time | null;
}

export interface AttemptRow {
  delivery_id: string;
  number: number;
  url: string;
  request_headers: Json<HeaderValues>;
  request_body: string;
  response_status: number | null;
  response_headers: Json<HeaderValues>;
  response_body: string;
  is_truncated: Flag;
  /** Null for a success. */
  error: string | null;
  started_at: Time;
  duration_ms: number;
}

/** Says that a delivery holds details of a file or a submission, so that they can be found and erased. */
export interface MentionRow {
  delivery_id: string;
  subject_id: string;
  project_id: string;
  /** Set once the subject is deleted. */
  erase_at: Time | null;
}

export interface WebhookTables {
  webhooks: WebhookRow;
  webhook_deliveries: DeliveryRow;
  webhook_attempts: AttemptRow;
  webhook_mentions: MentionRow;
}
