// The visitor's page runs this file, so it imports no schema library.
import { type Extension, FILE_TYPES, fileTypeOf } from '../file-types.ts';
import type { SessionStatus } from '../schemas/uploads.ts';

export const ACCESS_MODES = ['public', 'password', 'email_verify', 'one_time', 'personal'] as const;
export type AccessMode = (typeof ACCESS_MODES)[number];

export const INTAKE_STATUSES = ['draft', 'active', 'disabled', 'completed', 'expired'] as const;
export type IntakeStatus = (typeof INTAKE_STATUSES)[number];

export const FIELD_CATEGORIES = ['image', 'document', 'video', 'audio', 'archive', 'code'] as const;
export type FieldCategory = (typeof FIELD_CATEGORIES)[number];

export const QUESTIONS = ['name', 'reference', 'note'] as const;
export type Question = (typeof QUESTIONS)[number];
export const QUESTION_MODES = ['off', 'optional', 'required'] as const;
export const MAX_ANSWER_LENGTH: Record<Question, number> = { name: 200, reference: 200, note: 5000 };

export const QUESTION_TYPES = ['text', 'long_text', 'number', 'date', 'choice', 'yes_no', 'consent'] as const;
export type QuestionType = (typeof QUESTION_TYPES)[number];
export const MAX_CUSTOM_QUESTIONS = 50;
export const MAX_QUESTION_LENGTH = 1000;
export const MAX_OPTIONS = 300;
export const MAX_OPTION_LENGTH = 200;
export const MAX_RESPONSE_LENGTH = { text: 500, long_text: 5000 };

export const REVIEW_STATUSES = ['pending', 'changes_requested', 'approved'] as const;
export type ReviewStatus = (typeof REVIEW_STATUSES)[number];
export const DECISIONS = ['approved', 'rejected'] as const;
export type Decision = (typeof DECISIONS)[number];
/** The first three are a reviewer's, and the others the visitor's. */
export const REVIEW_ACTIONS = [...DECISIONS, 'undone', 'taken_back', 'replaced', 'resubmitted'] as const;
export type ReviewAction = (typeof REVIEW_ACTIONS)[number];

export const MAX_FIELDS = 50;
export const MAX_FILES_PER_FIELD = 10;
export const MAX_ALLOWED_EMAILS = 50;
export const MAX_SHARE_RECIPIENTS = 20;
export const MAX_REQUESTS_AT_ONCE = 500;
export const MAX_REQUESTS = 20_000;
/** Of a recipient's name, and of their reference. */
export const MAX_PERSON_TEXT = 200;
export const MAX_REMINDERS = 10;
export const MAX_REMINDER_DAYS = 365;
export const MAX_EMBED_ORIGINS = 20;
export const MAX_TEMPLATES = 100;
export const MAX_TEXT_LENGTH = 2000;
export const MAX_KEY_LENGTH = 64;
export const MAX_LOGO_BYTES = 512 * 1024;
export const LOGO_TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif'] as const;
export const CODE_LENGTH = 6;
export const CODE_MINUTES = 10;
export const DEFAULT_UNSUBMITTED_DAYS = 30;
export const DEFAULT_UNSUBMITTED_BYTES = 2 * 1024 ** 3;

interface TypedField {
  allowedCategories: readonly FieldCategory[];
}

/** A field with no categories allows every supported type. */
export function fieldAllows({ allowedCategories }: TypedField, extension: string): boolean {
  const { category } = fileTypeOf(extension);
  return allowedCategories.length === 0 || allowedCategories.some((allowed) => allowed === category);
}

/** Without their dots. */
export function allowedExtensions(field: TypedField): Extension[] {
  return (Object.keys(FILE_TYPES) as Extension[]).filter((extension) => fieldAllows(field, extension));
}

const CATEGORY_WORDS: Record<FieldCategory, string> = {
  image: 'images',
  document: 'documents',
  video: 'videos',
  audio: 'audio files',
  archive: 'archives',
  code: 'code files',
};

/** Such as "images or documents". */
export function describeCategories({ allowedCategories }: TypedField): string {
  if (allowedCategories.length === 0) return 'files of any supported type';
  const words = allowedCategories.map((category) => CATEGORY_WORDS[category]);
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(words);
}

/** Whether an upload counts toward its field's `maxFiles`. */
export function takesSlot(status: SessionStatus): boolean {
  return status !== 'FAILED' && status !== 'CANCELLED';
}

/** The key of a field that is given none, before a number is added to make it unique. */
export function keyFromLabel(label: string, fallback = 'files'): string {
  const words = label
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [fallback];
  return words.join('-').slice(0, 48).replace(/-$/, '');
}

/** Two templates whose names have one key are namesakes. */
export function templateNameKey(name: string): string {
  return name.trim().normalize().toLowerCase();
}
