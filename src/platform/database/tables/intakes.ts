import type { CustomQuestion, ResponseValue } from '../../../contract/intakes/custom-questions.ts';
import type { Language } from '../../../contract/intakes/languages/index.ts';
import type {
  Answers,
  Branding,
  Questions,
  Reminders,
  UploadField,
} from '../../../contract/intakes/parts.ts';
import type {
  AccessMode,
  Decision,
  IntakeStatus,
  ReviewAction,
  ReviewStatus,
} from '../../../contract/intakes/rules.ts';
import type { MailKind, ShareLogEntry } from '../../../contract/intakes/sharing.ts';
import type { TemplateSettings } from '../../../contract/intakes/templates.ts';
import type { Flag, Json, Time } from '../codec.ts';

export interface IntakeRow {
  id: string;
  workspace_id: string;
  project_id: string;
  slug: string;
  name: string;
  /** `completed` only for a used one-time link. Expiry and `max_submissions` are judged when it is read. */
  state: Exclude<IntakeStatus, 'expired'>;
  access_mode: AccessMode;
  password_hash: string | null;
  allowed_emails: Json<string[]>;
  folder_path: string;
  folder_per_submission: Flag;
  /** Null for none. */
  embed_origins: Json<string[]> | null;
  upload_fields: Json<UploadField[]>;
  /** Removed fields, so that no other field takes their key and one that is put back has its files again. */
  retired_fields: Json<Pick<UploadField, 'id' | 'key' | 'label'>[]>;
  /** The keys that a caller named. The others were made from labels, and are made again in a duplicate. */
  chosen_keys: Json<string[]>;
  is_duplicate: Flag;
  expires_at: Time | null;
  max_file_size: number | null;
  max_submissions: number | null;
  retention_days: number | null;
  unsubmitted_days: number;
  unsubmitted_bytes: number;
  branding: Json<Omit<Branding, 'logoUrl'>>;
  logo_digest: string | null;
  /** Null for the browser's, and English in mail. */
  language: Language | null;
  questions: Json<Questions>;
  custom_questions: Json<CustomQuestion[]>;
  /** Removed questions, so that no other takes their key and the export keeps their columns. */
  retired_questions: Json<Pick<CustomQuestion, 'key' | 'label'>[]>;
  review: Flag;
  webhook_id: string | null;
  notify_owner: Flag;
  reply_to: string | null;
  /** Null for none. */
  reminders: Json<Reminders> | null;
  /** Empty if it was made by an access token that belongs to no person. */
  created_by: string;
  /** Erased ones included. */
  submission_count: number;
  erased_count: number;
  last_submission_at: Time | null;
  created_at: Time;
  updated_at: Time;
  /** Set until a job has removed its other rows, and then this one. */
  deleted_at: Time | null;
}

export interface IntakeLogoRow {
  intake_id: string;
  content_type: string;
  base64: string;
}

/** With the question as it was worded then, which matters most for a consent. */
export type StoredResponse = Pick<CustomQuestion, 'key' | 'label' | 'type'> & { value: ResponseValue };

export interface SubmissionRow {
  id: string;
  intake_id: string;
  email: string | null;
  /** The request whose personal link leads to it. */
  request_id: string | null;
  answers: Json<Answers>;
  responses: Json<StoredResponse[]> | null;
  review_status: ReviewStatus | null;
  times_sent: number;
  /** Its visitor has taken back a submitted file, and has not sent it again since. */
  has_removals: Flag;
  /** Until then, a visitor has only passed the gate. */
  has_uploads: Flag;
  /** Of its own folder, if the intake gave it one with its first file. */
  folder_name: string | null;
  created_at: Time;
  /** When its visitor last passed the gate or started a file, or it was sent back. */
  active_at: Time;
  /** Of its latest finalize. It stays when the submission is sent back. */
  completed_at: Time | null;
}

export interface SubmissionTokenRow {
  token_hash: string;
  submission_id: string;
  expires_at: Time;
  /** The intake was given a new password after this token was issued. */
  predates_password: Flag;
}

/** Ties an upload to its submission. Its name, size and status are the session's, and then the file's. */
export interface IntakeUploadRow {
  upload_id: string;
  file_id: string;
  intake_id: string;
  submission_id: string;
  field_id: string;
  field_key: string;
  field_label: string;
  submitted: Flag;
  /** The visitor's own mark for the file's bytes. */
  fingerprint: string | null;
  /** The submission's `times_sent` when this upload began. */
  round: number;
  /** The rejected file that the visitor meant it to replace. */
  replaces: string | null;
  decision: Decision | null;
  comment: string | null;
}

/** One line of a submission's review history. It is kept as long as the submission. */
export interface ReviewStepRow {
  submission_id: string;
  position: number;
  action: ReviewAction;
  file_id: string | null;
  file_name: string | null;
  comment: string | null;
  reviewer: string | null;
  created_at: Time;
}

/** The code itself is not stored: it derives from `mail_id` and the instance's secret. */
export interface IntakeCodeRow {
  intake_id: string;
  email: string;
  mail_id: string;
  wrong_tries: number;
  expires_at: Time;
}

/** One person who is asked for files. It is kept until it, its submission or its intake is erased. */
export interface IntakeRequestRow {
  id: string;
  intake_id: string;
  email: string;
  name: string | null;
  reference: string | null;
  language: Language | null;
  /** The address, name and reference, without case or accents. */
  search_name: string;
  /** The link is not stored: it derives from this and the instance's secret. */
  link_salt: string;
  /** The address of the member who asked. */
  sender: string;
  message: string | null;
  due_at: Time | null;
  /** The one in which mail gives the due date. */
  time_zone: string;
  /** The latest link or reminder. */
  mail_id: string | null;
  /** Every reminder that fell due up to this time has been dealt with. */
  reminded_until: Time;
  reminders_stopped_at: Time | null;
  opened_at: Time | null;
  revoked_at: Time | null;
  created_at: Time;
}

export interface IntakeMailRow {
  id: string;
  intake_id: string;
  kind: MailKind;
  recipient: string;
  status: ShareLogEntry['status'] | 'queued' | 'sending';
  sender: string | null;
  error: string | null;
  /** What a notice or a rejection is about. */
  submission_id: string | null;
  /** Whose link or reminder it is. */
  request_id: string | null;
  /** When a queued one is tried again, or one that is still sending is given up. */
  check_at: Time | null;
  created_at: Time;
  kept_until: Time;
}

export interface IntakeTemplateRow {
  id: string;
  workspace_id: string;
  name: string;
  /** Without the logo, which a list has no use for. */
  settings: Json<TemplateSettings>;
  /** A `data:` URL. */
  logo: string | null;
  created_at: Time;
}

export interface IntakeTables {
  intakes: IntakeRow;
  intake_logos: IntakeLogoRow;
  intake_templates: IntakeTemplateRow;
  intake_submissions: SubmissionRow;
  intake_tokens: SubmissionTokenRow;
  intake_uploads: IntakeUploadRow;
  intake_review_steps: ReviewStepRow;
  intake_codes: IntakeCodeRow;
  intake_mails: IntakeMailRow;
  intake_requests: IntakeRequestRow;
}
