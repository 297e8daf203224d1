import * as z from 'zod';
import { id } from '../schemas/common.ts';
import { isAddress, normalizeAddress } from './addresses.ts';
import { LANGUAGES } from './languages/index.ts';
import {
  FIELD_CATEGORIES,
  MAX_ANSWER_LENGTH,
  MAX_KEY_LENGTH,
  MAX_REMINDER_DAYS,
  MAX_REMINDERS,
  QUESTION_MODES,
} from './rules.ts';

export const emailAddress = z
  .string()
  .overwrite(normalizeAddress)
  .refine(isAddress, 'Give one email address, such as name@example.com');

export const language = z.enum(LANGUAGES);

/** Text of several lines. */
export function prose(maxLength: number): z.ZodString {
  return z
    .string()
    .trim()
    .max(maxLength)
    .refine((text) => !/[^\P{Cc}\t\r\n]/u.test(text), 'Control characters are not allowed');
}

export const chosenKey = z
  .string()
  .max(MAX_KEY_LENGTH)
  .regex(/^[a-zA-Z\d][\w-]*$/, 'Use letters, digits, "-" and "_", starting with a letter or digit');

export const uploadField = z
  .object({
    id,
    key: z.string().describe('The folder that its files go to. It never changes.'),
    label: z.string(),
    description: z.string().optional(),
    required: z.boolean(),
    minFiles: z.int().describe('The fewest files that it takes. An optional field may also stay empty.'),
    maxFiles: z.int(),
    allowedCategories: z.array(z.enum(FIELD_CATEGORIES)).describe('Empty allows every supported type.'),
  })
  .meta({ id: 'UploadField' });
export type UploadField = z.output<typeof uploadField>;

export const branding = z
  .object({
    logoUrl: z.string().nullable().describe('A path on this server.'),
    color: z.string().nullable().describe('`#rrggbb`'),
    welcomeText: z.string().nullable(),
    thankYouText: z.string().nullable(),
  })
  .meta({ id: 'Branding' });
export type Branding = z.output<typeof branding>;

const questionMode = z.enum(QUESTION_MODES);
export const questions = z
  .object({ name: questionMode, reference: questionMode, note: questionMode })
  .describe('What the visitor is asked when they finalize.');
export type Questions = z.output<typeof questions>;

export const answers = z
  .object({
    name: prose(MAX_ANSWER_LENGTH.name),
    reference: prose(MAX_ANSWER_LENGTH.reference),
    note: prose(MAX_ANSWER_LENGTH.note),
  })
  .partial();
export type Answers = z.output<typeof answers>;

export const requestSummary = z
  .object({ id, email: z.string(), name: z.string().nullable(), reference: z.string().nullable() })
  .meta({ id: 'RequestSummary' });
export type RequestSummary = z.output<typeof requestSummary>;

const reminderDays = z
  .array(z.int().min(0).max(MAX_REMINDER_DAYS))
  .max(MAX_REMINDERS)
  .overwrite((days) => [...new Set(days)]);
export const reminders = z
  .object({ daysBefore: reminderDays, daysAfter: reminderDays })
  .describe("When those who still owe something are mailed, counted from their request's `dueAt`.");
export type Reminders = z.output<typeof reminders>;

export const SUBMISSION_STATUSES = ['not_submitted', 'submitted'] as const;
