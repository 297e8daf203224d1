import type { Intake } from '../../contract/intakes/intake.ts';
import type { Branding, Reminders } from '../../contract/intakes/parts.ts';
import type { IntakeMetadata } from '../../contract/intakes/visitor.ts';
import type { Limits } from '../../contract/plans.ts';
import { isoTime } from '../../platform/clock.ts';
import { fromJson } from '../../platform/database/codec.ts';
import type { IntakeRow } from '../../platform/database/tables/intakes.ts';
import { sha256Hex } from '../../platform/ids.ts';
import type { Services } from '../../platform/services.ts';
import { extraExtensionsOf } from '../projects/index.ts';
import { getWorkspace } from '../workspaces/index.ts';
import { statusOf } from './intake-status.ts';

export function linkTo({ settings }: Services, intake: IntakeRow): string {
  return `${settings.publicUrl}/i/${intake.slug}`;
}

function brandingOf(intake: IntakeRow, basePath: string): Branding {
  const logoUrl = intake.logo_digest && `/api/v1${basePath}/logo?v=${intake.logo_digest}`;
  return { logoUrl, ...fromJson(intake.branding) };
}

export function remindersOf({ reminders }: IntakeRow): Reminders {
  return reminders === null ? { daysBefore: [], daysAfter: [] } : fromJson(reminders);
}

export function embedOriginsOf({ embed_origins: origins }: IntakeRow): string[] {
  return origins === null ? [] : fromJson(origins);
}

export function toIntake(services: Services, row: IntakeRow): Intake {
  return {
    id: row.id,
    workspaceId: row.workspace_id,
    projectId: row.project_id,
    name: row.name,
    slug: row.slug,
    url: linkTo(services, row),
    status: statusOf(row, services.clock.now()),
    accessMode: row.access_mode,
    hasPassword: row.password_hash !== null,
    passwordVersion: row.password_hash && sha256Hex(row.password_hash).slice(0, 12),
    allowedEmails: fromJson(row.allowed_emails),
    folderPath: row.folder_path,
    folderPerSubmission: row.folder_per_submission === 1,
    embedOrigins: embedOriginsOf(row),
    uploadFields: fromJson(row.upload_fields),
    expiresAt: isoTime(row.expires_at),
    maxFileSize: row.max_file_size,
    maxSubmissions: row.max_submissions,
    retentionDays: row.retention_days,
    unsubmittedDays: row.unsubmitted_days,
    unsubmittedBytes: row.unsubmitted_bytes,
    branding: brandingOf(row, `/workspaces/${row.workspace_id}/intakes/${row.id}`),
    language: row.language,
    questions: fromJson(row.questions),
    customQuestions: fromJson(row.custom_questions),
    review: row.review === 1,
    webhookId: row.webhook_id,
    replyTo: row.reply_to,
    reminders: remindersOf(row),
    notifyOwner: row.notify_owner === 1,
    submissionCount: row.submission_count,
    erasedSubmissionCount: row.erased_count,
    oneTimeLinkUsed: row.state === 'completed',
    lastSubmissionAt: isoTime(row.last_submission_at),
    createdAt: isoTime(row.created_at),
    updatedAt: isoTime(row.updated_at),
  };
}

/** The workspace's limits, narrowed by the intake's own. */
export async function limitsFor({ db }: Services, intake: IntakeRow): Promise<Limits> {
  const { limits } = await getWorkspace(db, intake.workspace_id);
  return { ...limits, maxFileSize: Math.min(limits.maxFileSize, intake.max_file_size ?? limits.maxFileSize) };
}

/** All that anyone with the link may know. */
export async function toMetadata(services: Services, row: IntakeRow): Promise<IntakeMetadata> {
  return {
    name: row.name,
    status: statusOf(row, services.clock.now()) as IntakeMetadata['status'],
    accessMode: row.access_mode,
    uploadFields: fromJson(row.upload_fields),
    maxFileSize: (await limitsFor(services, row)).maxFileSize,
    extraExtensions:
      (await extraExtensionsOf(services.db, { workspaceId: row.workspace_id }, row.project_id)) ?? [],
    branding: brandingOf(row, `/intake/${row.slug}`),
    language: row.language,
    questions: fromJson(row.questions),
    customQuestions: fromJson(row.custom_questions),
    expiresAt: isoTime(row.expires_at),
  };
}
