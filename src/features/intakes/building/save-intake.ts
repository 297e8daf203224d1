import { randomBytes } from 'node:crypto';
import { ApiError, notFound } from '../../../contract/errors.ts';
import type { IntakeChange, NewIntake } from '../../../contract/intakes/intake.ts';
import { DEFAULT_UNSUBMITTED_BYTES, DEFAULT_UNSUBMITTED_DAYS } from '../../../contract/intakes/rules.ts';
import { checkExpected } from '../../../contract/schemas/expected.ts';
import { toJson } from '../../../platform/database/codec.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Member } from '../../../platform/http/routes.ts';
import { newId } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import { hashPassword, verifyPassword } from '../../../platform/signing/passwords.ts';
import { getProject } from '../../projects/index.ts';
import { hasWebhook } from '../../webhooks/index.ts';
import { auditIntake, auditIntakeChange } from '../audit-intake.ts';
import { getIntake, lockOwnIntake, saveIntake } from '../intake-queries.ts';
import { toIntake } from '../intake-shapes.ts';
import { findLogo, type Logo, logoDigest, readLogo, replaceLogo } from '../logos.ts';
import { restartReminders } from '../requests/reminders.ts';
import { followReviewSetting } from '../review/review-state.ts';
import { outdateTokens } from '../visiting/tokens.ts';
import { applyChange } from './apply-change.ts';
import { withNewKeys } from './merge-fields.ts';

const MAX_NAME_LENGTH = 100;
const COPY_SUFFIX = ' (copy)';

/** What a new intake has of its own, whether it is made or copied. */
function freshStart(
  member: Member,
  now: number,
): Omit<IntakeRow, keyof typeof DEFAULTS | 'name' | 'project_id' | 'access_mode'> {
  return {
    id: newId(),
    workspace_id: member.workspaceId,
    slug: randomBytes(16).toString('hex'),
    state: 'draft',
    retired_fields: toJson([]),
    retired_questions: toJson([]),
    created_by: member.userId ?? '',
    submission_count: 0,
    erased_count: 0,
    last_submission_at: null,
    created_at: now,
    updated_at: now,
    deleted_at: null,
  };
}

const DEFAULTS = {
  password_hash: null,
  allowed_emails: toJson([]),
  folder_path: '',
  folder_per_submission: 0,
  embed_origins: null,
  upload_fields: toJson([]),
  chosen_keys: toJson([]),
  is_duplicate: 0,
  expires_at: null,
  max_file_size: null,
  max_submissions: null,
  retention_days: null,
  unsubmitted_days: DEFAULT_UNSUBMITTED_DAYS,
  unsubmitted_bytes: DEFAULT_UNSUBMITTED_BYTES,
  branding: toJson({ color: null, welcomeText: null, thankYouText: null }),
  logo_digest: null,
  language: null,
  questions: toJson({ name: 'off', reference: 'off', note: 'off' } as const),
  custom_questions: toJson([]),
  review: 0,
  webhook_id: null,
  reply_to: null,
  reminders: null,
  notify_owner: 0,
} satisfies Partial<IntakeRow>;

/** The slow parts of a change, which may not run in a transaction. */
async function prepare({
  password,
  branding,
}: IntakeChange): Promise<{ columns: Partial<IntakeRow>; logo?: Logo | null }> {
  const columns: Partial<IntakeRow> = {};
  const logo = typeof branding?.logo === 'string' ? await readLogo(branding.logo) : branding?.logo;
  if (logo !== undefined) columns.logo_digest = logoDigest(logo);
  if (password !== undefined) columns.password_hash = await hashPassword(password);
  return { columns, logo };
}

async function checkReferences(
  tx: Transaction,
  member: Member,
  row: IntakeRow,
  before?: IntakeRow,
): Promise<void> {
  if (row.project_id !== before?.project_id) await getProject(tx, member, row.project_id);
  if (row.webhook_id === null || row.webhook_id === before?.webhook_id) return;
  if (!(await hasWebhook(tx, member, row.webhook_id))) throw notFound('webhook');
}

async function hasUploads(tx: Transaction, intakeId: string): Promise<boolean> {
  const uploads = tx.query.selectFrom('intake_uploads').select('upload_id').where('intake_id', '=', intakeId);
  return (await uploads.limit(1).executeTakeFirst()) !== undefined;
}

export async function createIntake(
  services: Services,
  member: Member,
  request: NewIntake,
): Promise<IntakeRow> {
  const { columns, logo = null } = await prepare(request);
  return services.db.transaction(async (tx) => {
    const now = services.clock.now();
    const given = { name: request.name, project_id: request.projectId, access_mode: request.accessMode };
    const row = applyChange({ ...DEFAULTS, ...freshStart(member, now), ...given, ...columns }, request, now);
    await checkReferences(tx, member, row);
    await tx.query.insertInto('intakes').values(row).execute();
    await replaceLogo(tx, row.id, logo);
    await auditIntake(services, tx, member, row, 'intake.created', 'Created');
    return row;
  });
}

/** A script may send the same password with every change, which must not shut visitors out. */
async function isNewPassword(
  { db }: Services,
  member: Member,
  id: string,
  { password }: IntakeChange,
): Promise<boolean> {
  if (password === undefined) return false;
  const { password_hash: hash } = await getIntake(db, member, id);
  return hash === null || !(await verifyPassword(password, hash));
}

export async function updateIntake(
  services: Services,
  member: Member,
  id: string,
  change: IntakeChange,
): Promise<IntakeRow> {
  const { columns, logo } = await prepare(change);
  const hasNewPassword = await isNewPassword(services, member, id, change);
  return services.db.transaction(async (tx) => {
    const before = await lockOwnIntake(tx, member, id);
    checkExpected(toIntake(services, before), change.expected);
    let row = applyChange({ ...before, ...columns }, change, services.clock.now());
    const isUnusedCopy = before.is_duplicate && before.submission_count === 0 && !(await hasUploads(tx, id));
    if (isUnusedCopy && change.uploadFields) row = withNewKeys(row);
    await checkReferences(tx, member, row, before);
    if (row.project_id !== before.project_id && (await hasUploads(tx, id))) {
      throw new ApiError(
        'INVALID_STATE',
        'The intake has received files, so its project cannot change. Duplicate it, and move the copy.',
      );
    }
    if (logo !== undefined) await replaceLogo(tx, id, logo);
    if (hasNewPassword) await outdateTokens(tx, id);
    if (row.reminders !== before.reminders) await restartReminders(tx, id, row.updated_at);
    if (row.review !== before.review) await followReviewSetting(tx, row);
    await auditIntakeChange(services, tx, member, before, row);
    return saveIntake(tx, before, row);
  });
}

export function duplicateIntake(services: Services, member: Member, id: string): Promise<IntakeRow> {
  return services.db.transaction(async (tx) => {
    const now = services.clock.now();
    const original = await lockOwnIntake(tx, member, id);
    const stem = original.name.slice(0, MAX_NAME_LENGTH - COPY_SUFFIX.length).replace(/\p{Cs}$/u, '');
    const copy = withNewKeys({
      ...original,
      is_duplicate: 1,
      ...freshStart(member, now),
      name: `${stem}${COPY_SUFFIX}`,
      expires_at: original.expires_at !== null && original.expires_at > now ? original.expires_at : null,
    });
    await tx.query.insertInto('intakes').values(copy).execute();
    await replaceLogo(tx, copy.id, (await findLogo(tx, id)) ?? null);
    await auditIntake(services, tx, member, copy, 'intake.duplicated', 'Made a copy as');
    return copy;
  });
}
