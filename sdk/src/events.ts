import type { Metadata, ReadyFile } from './types.ts';

export interface DeletedFile {
  fileId: string;
  projectId: string;
  path: string;
  name: string;
}

export interface QuarantinedFile extends DeletedFile {
  /** What the scanners found. */
  reason: string;
  metadata?: Metadata;
}

export interface FailedUpload {
  uploadId: string;
  fileId: string;
  projectId: string;
  originalName: string;
  failureReason: string;
  metadata?: Metadata;
}

export interface CompletedIntake {
  intakeId: string;
  intakeSlug: string;
  submissionId: string;
  workspaceId: string;
  projectId: string;
  folderPath: string;
  completedAt: string;
  files: (ReadyFile & { fieldId: string; fieldKey: string; fieldLabel: string })[];
  /** Only when it came through a personal link. */
  request?: { id: string; email: string; name: string | null; reference: string | null };
  /** Only when the intake verified an address. */
  submitter?: { email: string };
  answers?: { name?: string; reference?: string; note?: string };
  /** By the key of each custom question that was answered. A date is `YYYY-MM-DD`. */
  responses?: Record<string, string | number | boolean>;
}

export interface UsageThreshold {
  workspaceId: string;
  plan: string;
  limit: 'monthlyUploads' | 'monthlyAttempts' | 'storageBytes' | 'monthlyTrafficBytes';
  /** In percent. */
  threshold: 80 | 100;
  used: number;
  allowed: number;
  /** Such as `2026-01`, in UTC. */
  month: string;
}

export interface EventData {
  'file.uploaded': ReadyFile;
  'file.updated': ReadyFile;
  'file.deleted': DeletedFile;
  'file.quarantined': QuarantinedFile;
  'upload.failed': FailedUpload;
  'intake.completed': CompletedIntake;
  'intake.resubmitted': CompletedIntake;
  'intake.approved': CompletedIntake;
  'usage.threshold': UsageThreshold;
  /** Sent only when somebody asks for a test. */
  'webhook.test': { webhookId: string };
}

/** Switch on `type` to narrow `data`, and ignore types you do not know. `id` is the same on every retry. */
export type WebhookEvent = {
  [Type in keyof EventData]: { id: string; type: Type; createdAt: string; data: EventData[Type] };
}[keyof EventData];
