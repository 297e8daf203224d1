import { formatBytes } from '../../contract/byte-sizes.ts';
import { fromJson } from '../../platform/database/codec.ts';
import type { Executor } from '../../platform/database/database.ts';
import type { IntakeRow } from '../../platform/database/tables/intakes.ts';
import type { Actor } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { type AuditedSetting, describeChanges, recordAudit } from '../audit/index.ts';

/** `deed` is what comes before "the intake" in the summary. */
export function auditIntake(
  services: Services,
  db: Executor,
  actor: Actor,
  intake: IntakeRow,
  action: string,
  deed: string,
): Promise<void> {
  return recordAudit(services, db, actor, {
    action,
    targetId: intake.id,
    summary: `${deed} the intake "${intake.name}"`,
  });
}

const GATES: Record<IntakeRow['access_mode'], string> = {
  public: 'anyone with the link',
  password: 'a password',
  email_verify: 'listed addresses',
  one_time: 'a one-time link',
  personal: 'personal links only',
};

function shown<Column extends keyof IntakeRow>(
  label: string,
  column: Column,
  show: (value: NonNullable<IntakeRow[Column]>) => string = String,
): AuditedSetting<IntakeRow> {
  return [label, (row) => row[column], ({ [column]: value }) => (value === null ? 'none' : show(value))];
}

const quoted = (text: string): string => `"${text}"`;
const days = (count: number): string => `${count} ${count === 1 ? 'day' : 'days'}`;

/** Visitors' addresses are never shown, since the log outlives their erasure. */
const AUDITED: AuditedSetting<IntakeRow>[] = [
  shown('title', 'name', quoted),
  ['fields', (row) => fromJson(row.upload_fields)],
  ['questions', (row) => fromJson(row.questions)],
  ['custom questions', (row) => fromJson(row.custom_questions)],
  shown('review', 'review', (isOn) => (isOn ? 'on' : 'off')),
  shown('gate', 'access_mode', (mode) => GATES[mode]),
  ['password', (row) => row.password_hash],
  ['allowed addresses', (row) => row.allowed_emails],
  shown(
    'expiry',
    'expires_at',
    (time) => `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`,
  ),
  ['language', (row) => row.language, (row) => row.language ?? "the browser's"],
  ['logo', (row) => row.logo_digest],
  ['colour', (row) => fromJson(row.branding).color],
  ['welcome text', (row) => fromJson(row.branding).welcomeText],
  ['thank-you text', (row) => fromJson(row.branding).thankYouText],
  ['project', (row) => row.project_id],
  ['folder', (row) => row.folder_path],
  shown('folder for each submission', 'folder_per_submission', (isOn) => (isOn ? 'on' : 'off')),
  shown('embedding sites', 'embed_origins', (origins) => fromJson(origins).join(', ')),
  shown('largest file', 'max_file_size', formatBytes),
  shown('most submissions', 'max_submissions'),
  shown('retention', 'retention_days', days),
  shown('retention of unsubmitted files', 'unsubmitted_days', days),
  shown('room for unsubmitted files', 'unsubmitted_bytes', formatBytes),
  shown('notices by mail', 'notify_owner', (isOn) => (isOn ? 'on' : 'off')),
  shown('reply address', 'reply_to'),
  ['reminders', (row) => row.reminders],
  ['linked webhook', (row) => row.webhook_id],
];

export function auditIntakeChange(
  services: Services,
  db: Executor,
  actor: Actor,
  before: IntakeRow,
  after: IntakeRow,
): Promise<void> {
  const changes = describeChanges(AUDITED, before, after);
  const summary = changes
    ? `Changed the intake "${after.name}": ${changes}`
    : `Saved the intake "${after.name}" unchanged`;
  return recordAudit(services, db, actor, { action: 'intake.updated', targetId: after.id, summary });
}
