import * as z from 'zod';
import { chosenKey, prose } from './parts.ts';
import {
  MAX_CUSTOM_QUESTIONS,
  MAX_OPTION_LENGTH,
  MAX_OPTIONS,
  MAX_QUESTION_LENGTH,
  QUESTION_TYPES,
} from './rules.ts';

export const customQuestion = z
  .object({
    key: z.string().describe('Its name in `responses`.'),
    label: z.string(),
    type: z.enum(QUESTION_TYPES),
    required: z.boolean(),
    options: z.array(z.string()).optional().describe('What a `choice` offers.'),
  })
  .meta({ id: 'CustomQuestion' });
export type CustomQuestion = z.output<typeof customQuestion>;

const questionDraft = z
  .object({
    key: chosenKey.optional().describe('Made from the label if left out.'),
    label: prose(MAX_QUESTION_LENGTH).min(1, 'Write the question'),
    type: z.enum(QUESTION_TYPES),
    required: z.boolean().default(false),
    options: z
      .array(prose(MAX_OPTION_LENGTH).min(1))
      .max(MAX_OPTIONS, `A choice has at most ${MAX_OPTIONS} options. Remove some`)
      .nullish()
      .describe('What a `choice` offers. Other types have none.'),
  })
  .refine(({ type, options }) => type !== 'choice' || Boolean(options?.length), {
    path: ['options'],
    message: 'Add at least one option to choose from',
  });
export type QuestionDraft = z.output<typeof questionDraft>;

export const questionDrafts = z
  .array(questionDraft)
  .max(MAX_CUSTOM_QUESTIONS, `An intake asks at most ${MAX_CUSTOM_QUESTIONS} questions. Remove some`);

const responseValue = z.union([z.string(), z.number(), z.boolean()]);
export type ResponseValue = z.output<typeof responseValue>;

export const responses = z
  .record(z.string(), responseValue)
  .describe(
    'By the key of each custom question that was answered: text, a number, a date as `YYYY-MM-DD`, one of the options, or a boolean.',
  );
export type Responses = z.output<typeof responses>;
