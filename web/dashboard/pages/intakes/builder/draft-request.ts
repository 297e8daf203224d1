import type { Intake, IntakeChangeInput } from '../../../../../src/contract/intakes/intake.ts';
import { isSameValue } from '../../../../../src/contract/same-value.ts';
import { RequestError } from '../../../../ui/request-error.ts';
import { changesTo } from '../../../api/index.ts';
import { type Draft, draftOf, MEGABYTE } from './draft.ts';
import { toQuestion } from './draft-questions.ts';

const DAY_MS = 86_400_000;

/** A preset counts from `now`, the moment of saving. */
export function expiryOf({ expiry, expiryDate }: Draft, now: number): string | null {
  const time = { day: now + DAY_MS, week: now + 7 * DAY_MS, date: Date.parse(expiryDate), none: Number.NaN }[
    expiry
  ];
  return Number.isNaN(time) ? null : new Date(time).toISOString();
}

export function toBytes(megabytes: string): number | null {
  return megabytes === '' ? null : Math.round(Number(megabytes) * MEGABYTE);
}

function toNumber(typed: string): number | null {
  return typed === '' ? null : Number(typed);
}

/** `before` is the draft of what is saved. */
export function requestOf(draft: Draft, before: Draft, now: number): IntakeChangeInput {
  // A draft may have an email gate with no address yet, but an empty list is refused.
  const sendsList =
    draft.accessMode === 'email_verify' && draft.allowedEmails.length + before.allowedEmails.length > 0;
  return {
    name: draft.name,
    projectId: draft.projectId,
    folderPath: draft.folderPath,
    folderPerSubmission: draft.folderPerSubmission,
    language: draft.language,
    uploadFields: draft.fields.map(({ id, key, ...field }) => (key ? { id, ...field } : field)),
    questions: draft.questions,
    customQuestions: draft.customQuestions.map(toQuestion),
    review: draft.review,
    accessMode: draft.accessMode,
    password: (draft.accessMode === 'password' && draft.password) || undefined,
    allowedEmails: sendsList ? draft.allowedEmails : undefined,
    expiresAt: expiryOf(draft, now),
    branding: {
      logo: draft.logo === before.logo ? undefined : draft.logo,
      color: draft.color || null,
      welcomeText: draft.welcomeText,
      thankYouText: draft.thankYouText,
    },
    maxFileSize: toBytes(draft.maxFileMegabytes),
    maxSubmissions: toNumber(draft.maxSubmissions),
    retentionDays: toNumber(draft.retentionDays),
    unsubmittedDays: Number(draft.unsubmittedDays),
    unsubmittedBytes: toBytes(draft.unsubmittedMegabytes) ?? undefined,
    webhookId: draft.webhookId || null,
    notifyOwner: draft.notifyOwner,
    reminders: {
      daysBefore: draft.reminds ? draft.daysBefore.map(Number) : [],
      daysAfter: draft.reminds ? draft.daysAfter.map(Number) : [],
    },
    replyTo: draft.replyTo.trim() || null,
  };
}

/** Only what was edited, so that a colleague's change to another setting is not undone. */
export function changesOf(draft: Draft, saved: Intake, now: number): object {
  const before = draftOf(saved, saved.projectId);
  const old: Record<string, unknown> = requestOf(before, before, now);
  const edited = Object.entries(requestOf(draft, before, now)).filter(
    ([name, value]) => !isSameValue(value, old[name]),
  );
  const changes = changesTo(saved, Object.fromEntries(edited));
  if (draft.password) changes.expected.passwordVersion = saved.passwordVersion;
  return changes;
}

/** Said at the field before saving, rather than after it by a refused activation. */
export function checkCanOpen({ accessMode, allowedEmails }: Draft): void {
  if (accessMode !== 'email_verify' || allowedEmails.length > 0) return;
  const message = 'Add at least one address before activating.';
  throw new RequestError(message, 400, null, [{ field: 'allowedEmails', message }]);
}
