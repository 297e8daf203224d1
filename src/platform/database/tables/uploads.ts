import type { Extension } from '../../../contract/file-types.ts';
import type { Metadata, UploadSource } from '../../../contract/schemas/files.ts';
import type { SessionStatus } from '../../../contract/schemas/uploads.ts';
import type { Flag, Json, Time } from '../codec.ts';

export interface SessionRow {
  id: string;
  workspace_id: string;
  project_id: string;
  file_id: string;
  uploaded_via: UploadSource;
  status: SessionStatus;
  /** Emptied, with `metadata`, on completion and on cancel, so that only the file holds them. */
  original_name: string;
  metadata: Json<Metadata> | null;
  extension: Extension;
  is_public: Flag;
  expected_mime: string;
  expected_sha256: string | null;
  size_bytes: number;
  /** The whole bytes, from their arrival until the file takes them over. */
  blob_key: string | null;
  sha256: string | null;
  /** Whether they were searched for the built-in scanner's signature as they arrived, without a find. */
  lacks_signature: Flag;
  /** What the content check said against those bytes, if anything. */
  content_fault: string | null;
  charset: string | null;
  scan_errors: number;
  failure_reason: string | null;
  /** The last moment at which an upload may start. */
  expires_at: Time;
  /** Set while PENDING or UPLOADING: when the session fails, unless a lease holds it. */
  lapses_at: Time | null;
  /** Uploads under way, and until when they are taken to be alive. */
  leases: number;
  leased_until: Time;
  /** How much of a resumable upload its parts hold, and which request may add to them. */
  resumable_offset: number;
  resumable_writer: string | null;
  /** Set while PROCESSING: when its job was last known to exist. */
  queued_at: Time | null;
  /** Set while the bytes of a file that could not be scanned are kept for a retry. */
  bytes_kept_until: Time | null;
  created_at: Time;
  /** Null while the session is live, and so reserves quota. */
  ended_at: Time | null;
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
