import type { FileAction } from '../../../contract/dashboard/file-actions.ts';
import type { Quota, Threshold } from '../../../contract/dashboard/thresholds.ts';
import type { ImagePresets } from '../../../contract/images.ts';
import type { LimitOverrides, Limits } from '../../../contract/plans.ts';
import type { KeyPermission } from '../../../contract/schemas/keys.ts';
import type { Flag, Json, Time } from '../codec.ts';

export interface WorkspaceRow {
  id: string;
  name: string;
  plan: string;
  limit_overrides: Json<LimitOverrides>;
  created_at: Time;
  /** Set, and the name emptied, while it is being purged. */
  deleted_at: Time | null;
  suspended_at: Time | null;
  suspension_reason: string | null;
}

export interface PlanRow {
  name: string;
  label: string;
  limits: Json<Limits>;
  stripe_price_id: string | null;
  /** Orders the list. */
  position: number;
}

export interface ProjectRow {
  id: string;
  workspace_id: string;
  name: string;
  /** Null in projects from before there were any. */
  extra_extensions: Json<string[]> | null;
  cors_origins: Json<string[]>;
  retention_days: number | null;
  public_cache_seconds: number;
  image_presets: Json<ImagePresets> | null;
  strip_public_images: Flag;
  /** 0 if never. Expiring URLs carry this value, and stop working when it rises. */
  urls_revoked_at: Time;
  created_at: Time;
  updated_at: Time;
  deleted_at: Time | null;
  /** Set once all that a deleted project held is gone. The row stays, to name it in past usage. */
  purged_at: Time | null;
}

export interface ApiKeyRow {
  id: string;
  workspace_id: string;
  name: string;
  prefix: string;
  secret_hash: string;
  permissions: Json<KeyPermission[]>;
  /** Null for all projects. */
  project_ids: Json<string[]> | null;
  created_at: Time;
  last_used_at: Time | null;
  revoked_at: Time | null;
  expires_at: Time | null;
}

export interface AuditEntryRow {
  id: string;
  workspace_id: string;
  actor_id: string | null;
  actor_label: string;
  address: string | null;
  action: string;
  target_id: string | null;
  summary: string;
  /** Set in an entry that counts an hour's like events. */
  times: number | null;
  created_at: Time;
}

/** One change to a file, or the like uses of it within an hour. */
export interface FileEventRow {
  id: string;
  workspace_id: string;
  file_id: string;
  action: FileAction;
  actor_id: string | null;
  /** Null for whoever held a link. */
  actor_label: string | null;
  address: string | null;
  times: number;
  first_at: Time;
  last_at: Time;
}

/** A warning that is out, and is not given again while this row stays. */
export interface UsageAlertRow {
  workspace_id: string;
  limit_name: Quota;
  threshold: Threshold;
  /** The limit and the month's start, as they were then. */
  limit_value: number;
  month: Time;
}

export interface WorkspaceTables {
  workspaces: WorkspaceRow;
  plans: PlanRow;
  projects: ProjectRow;
  refused_origins: { project_id: string; origin: string; last_seen_at: Time };
  api_keys: ApiKeyRow;
  /** `day` is the UTC midnight that starts it. */
  usage_days: {
    workspace_id: string;
    day: Time;
    project_id: string;
    attempts: number;
    /** Those of the attempts that intakes made. */
    intake_attempts: number;
    uploads: number;
    bytes: number;
    bytes_served: number;
  };
  usage_alerts: UsageAlertRow;
  storage_totals: { workspace_id: string; project_id: string; files: number; bytes: number };
  audit_entries: AuditEntryRow;
  file_events: FileEventRow;
}
