import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import type { Questions, UploadField } from '../../../../../src/contract/intakes/parts.ts';
import {
  type AccessMode,
  DEFAULT_UNSUBMITTED_BYTES,
  DEFAULT_UNSUBMITTED_DAYS,
} from '../../../../../src/contract/intakes/rules.ts';
import type { TemplateSettings } from '../../../../../src/contract/intakes/templates.ts';
import { formatDateTime } from '../../../../ui/index.ts';
import type { Labels } from '../../../api/index.ts';
import { GATES } from '../gates.ts';
import { type DraftQuestion, toDraftQuestion } from './draft-questions.ts';

export const MEGABYTE = 1024 ** 2;

/** A field that has not been saved has no `key`, and an `id` that only this page knows. */
export type DraftField = Omit<UploadField, 'key'> & { key?: string };
export type Expiry = 'day' | 'week' | 'date' | 'none';

/** What the builder's controls hold. Numbers are as typed, and empty for none. */
export interface Draft {
  name: string;
  projectId: string;
  folderPath: string;
  folderPerSubmission: boolean;
  language: Intake['language'];
  fields: DraftField[];
  questions: Questions;
  customQuestions: DraftQuestion[];
  review: boolean;
  accessMode: AccessMode;
  password: string;
  /** Stands for the saved password, which cannot be read. Typing one changes it, so that two new ones clash. */
  passwordVersion: string | null;
  allowedEmails: string[];
  expiry: Expiry;
  expiryDate: string;
  /** The saved logo's address, or a `data:` URL of a new one. */
  logo: string | null;
  color: string;
  welcomeText: string;
  thankYouText: string;
  maxFileMegabytes: string;
  maxSubmissions: string;
  retentionDays: string;
  unsubmittedDays: string;
  unsubmittedMegabytes: string;
  webhookId: string;
  notifyOwner: boolean;
  reminds: boolean;
  daysBefore: string[];
  daysAfter: string[];
  replyTo: string;
}

export const LABELS: Labels<Draft> = {
  name: 'the title',
  projectId: () => 'the project',
  folderPath: 'the folder',
  folderPerSubmission: 'the folder for each submission',
  language: () => 'the language',
  fields: 'a field',
  questions: () => 'a question',
  customQuestions: () => 'a question',
  review: 'the review of submissions',
  accessMode: ({ accessMode }) => `the gate to “${GATES[accessMode].label}”`,
  password: 'the password',
  passwordVersion: () => 'the password',
  allowedEmails: 'the allowed addresses',
  expiry: () => 'the expiry',
  expiryDate: ({ expiryDate }) => `the closing time to ${expiryDate ? formatDateTime(expiryDate) : 'none'}`,
  logo: () => 'the logo',
  color: 'the colour',
  welcomeText: 'the welcome text',
  thankYouText: 'the thank-you text',
  maxFileMegabytes: 'the largest file (MB)',
  maxSubmissions: 'the limit on submissions',
  retentionDays: 'the days to keep submissions',
  unsubmittedDays: 'the days to keep unsubmitted files',
  unsubmittedMegabytes: 'the room for unsubmitted files (MB)',
  webhookId: () => 'the linked webhook',
  notifyOwner: 'the notices by mail',
  reminds: 'the reminders',
  daysBefore: 'the reminders before the due date',
  daysAfter: 'the reminders after the due date',
  replyTo: 'the address for replies',
};

export interface SectionProps {
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
  saved?: Intake;
}

let fieldsMade = 0;

export function newField(): DraftField {
  fieldsMade += 1;
  return {
    id: `new-${fieldsMade}`,
    label: '',
    description: '',
    required: true,
    minFiles: 1,
    maxFiles: 1,
    allowedCategories: [],
  };
}

/** The value of a `datetime-local` input. */
export function toLocalTime(moment: string | number): string {
  const date = new Date(moment);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function toMegabytes(bytes: number): string {
  return String(Number((bytes / MEGABYTE).toFixed(6)));
}

/** An intake, or as much of one as a template holds. */
type Settings = Pick<Intake, keyof TemplateSettings> & Partial<Intake>;

/** The draft of a saved intake, or else of a new one in `projectId`. */
export function draftOf(saved: Settings | undefined, projectId: string): Draft {
  return {
    name: saved?.name ?? '',
    projectId: saved?.projectId ?? projectId,
    folderPath: saved?.folderPath ?? '',
    folderPerSubmission: saved?.folderPerSubmission ?? false,
    language: saved?.language ?? null,
    fields: saved?.uploadFields.map((field) => ({ ...field, description: field.description ?? '' })) ?? [
      newField(),
    ],
    questions: saved?.questions ?? { name: 'off', reference: 'off', note: 'off' },
    customQuestions: saved?.customQuestions.map(toDraftQuestion) ?? [],
    review: saved?.review ?? false,
    accessMode: saved?.accessMode ?? 'public',
    password: '',
    passwordVersion: saved?.passwordVersion ?? null,
    allowedEmails: saved?.allowedEmails ?? [],
    expiry: saved?.expiresAt ? 'date' : 'none',
    expiryDate: saved?.expiresAt ? toLocalTime(saved.expiresAt) : '',
    logo: saved?.branding.logoUrl ?? null,
    color: saved?.branding.color ?? '',
    welcomeText: saved?.branding.welcomeText ?? '',
    thankYouText: saved?.branding.thankYouText ?? '',
    maxFileMegabytes: saved?.maxFileSize ? toMegabytes(saved.maxFileSize) : '',
    maxSubmissions: String(saved?.maxSubmissions ?? ''),
    retentionDays: String(saved?.retentionDays ?? ''),
    unsubmittedDays: String(saved?.unsubmittedDays ?? DEFAULT_UNSUBMITTED_DAYS),
    unsubmittedMegabytes: toMegabytes(saved?.unsubmittedBytes ?? DEFAULT_UNSUBMITTED_BYTES),
    webhookId: saved?.webhookId ?? '',
    notifyOwner: saved?.notifyOwner ?? false,
    reminds: Object.values(saved?.reminders ?? {}).some((days) => days.length > 0),
    daysBefore: saved?.reminders.daysBefore.map(String) ?? [],
    daysAfter: saved?.reminders.daysAfter.map(String) ?? [],
    replyTo: saved?.replyTo ?? '',
  };
}
