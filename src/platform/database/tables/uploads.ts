import type { ImagePreset } from '../../../contract/images.ts';
import type { Metadata, UploadSource } from '../../../contract/schemas/files.ts';
import type { FailureKind, SessionStatus } from '../../../contract/schemas/uploads.ts';
import type { Flag, Json, Time } from '../codec.ts';

/** A whole file in the store, and what was learnt of it on its way in. */
export interface StoredBytes {
  blob_key: string;
  sha256: string;
  /** Whether it was searched for the built-in scanner's signature, without a find. */
  lacks_signature: Flag;
  /** What the content check said against it, if anything. */
  content_fault: string | null;
  charset: string | null;
  /** The declared one, unless `correct_type` let the bytes change it. */
  extension: string;
}

/** `features/uploads/sessions/states.ts` names the states that these columns spell out. */
export interface SessionRow extends Omit<StoredBytes, 'blob_key' | 'sha256'> {
  id: string;
  workspace_id: string;
  project_id: string;
  file_id: string;
  uploaded_via: UploadSource;
  /** Tells anonymous senders apart, until the file has arrived. */
  sender: string | null;
  created_at: Time;

  // What was declared. The name and metadata are emptied when the file takes them over, or nobody needs them.
  original_name: string;
  metadata: Json<Metadata> | null;
  /** The folder that a member chose, wherever it is by the end. Without one, the name's path decides. */
  folder_id: string | null;
  /** Whether the name, type and extension are corrected, where they would otherwise be refused. */
  correct_type: Flag;
  wants_info: Flag;
  /** With its preset filled in. */
  transform: Json<ImagePreset> | null;
  is_public: Flag;
  expected_mime: string;
  expected_sha256: string | null;
  size_bytes: number;

  status: SessionStatus;
  /** Null while the session is open or processing. */
  ended_at: Time | null;
  /** The whole file, from its arrival until the file takes it over. */
  blob_key: string | null;
  sha256: string | null;

  // While it is open.
  /** The last moment at which an upload may start. */
  expires_at: Time;
  /** When it fails, unless a lease holds it. Null once it is not open. */
  lapses_at: Time | null;
  /** How many uploads are under way, and when they must next show that they are alive. */
  leases: number;
  leased_until: Time;
  /** How much of a resumable upload its parts hold, their hash so far, and which request may add to them. */
  resumable_offset: number;
  resumable_hash: string | null;
  resumable_writer: string | null;

  // While it is processing.
  /** The URL that its bytes have yet to be fetched from, sealed. Until then its size is 0. */
  sealed_source: string | null;
  queued_at: Time | null;
  scan_errors: number;

  // Once it has failed.
  failure_kind: FailureKind | null;
  failure_reason: string | null;
  /** Set while the bytes of a file that could not be scanned are kept for a retry. */
  bytes_kept_until: Time | null;
  /** Whether it is off the list of failures: a member took it off, or the file arrived on a later try. */
  dismissed: Flag;
}

export interface UploadPartRow {
  upload_id: string;
  start_offset: number;
  blob_key: string;
  size_bytes: number;
  /** Null: parts are hashed once, when they are joined. */
  sha256: string | null;
}

export interface IdempotencyRow {
  api_key_id: string;
  key: string;
  request_hash: string | null;
  /** The sessions that the request has made so far. */
  uploads: Json<{ uploadId: string; fileId: string }[]>;
  succeeded: Flag;
  running_until: Time;
  expires_at: Time;
}

export interface UploadTables {
  upload_sessions: SessionRow;
  upload_parts: UploadPartRow;
  idempotency_keys: IdempotencyRow;
}
