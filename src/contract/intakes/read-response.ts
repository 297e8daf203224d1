// The visitor's page runs this file, so it imports no schema library.
import type { CustomQuestion, ResponseValue } from './custom-questions.ts';
import { type NumberFault, type Reading, readNumber } from './read-number.ts';
import { MAX_RESPONSE_LENGTH } from './rules.ts';

export type ResponseFault =
  | NumberFault
  | 'not_a_date'
  | 'missing'
  | 'no_consent'
  | 'not_text'
  | 'too_long'
  | 'not_an_option'
  | 'not_a_boolean';

type Response = Reading<ResponseValue | undefined, ResponseFault>;

/** Longer than any number or date. */
const MAX_TYPED_LENGTH = 100;

function readText(given: unknown, type: keyof typeof MAX_RESPONSE_LENGTH): Response {
  if (typeof given !== 'string') return { fault: 'not_text' };
  // Pasted text brings control characters along, which nobody can see or find.
  const controls = type === 'text' ? /\p{Cc}+/gu : /[^\P{Cc}\t\r\n]+/gu;
  const value = given.replace(controls, ' ').trim();
  return value.length > MAX_RESPONSE_LENGTH[type] ? { fault: 'too_long' } : { value };
}

/** As a browser's date field gives it. `Date` alone would take 30 February for a day in March. */
function readDate(value: string): Response {
  const exists = /^[12]\d{3}-\d\d-\d\d$/.test(value) && new Date(value).toJSON()?.startsWith(value);
  return exists ? { value } : { fault: 'not_a_date' };
}

/** The value to keep for a question, which is undefined if an optional one was left empty. */
export function readResponse(
  { type, required, options }: CustomQuestion,
  given: unknown,
  locale?: string,
): Response {
  if (type === 'consent' && required && !given) return { fault: 'no_consent' };
  if (given === undefined || given === null || (typeof given === 'string' && !/[^\s\p{Cc}]/u.test(given)))
    return required ? { fault: 'missing' } : { value: undefined };
  const typed = typeof given === 'string' && given.length <= MAX_TYPED_LENGTH ? given : '';
  switch (type) {
    case 'text':
    case 'long_text':
      return readText(given, type);
    case 'number':
      return typeof given === 'number' && Number.isFinite(given)
        ? { value: given }
        : readNumber(typed, locale);
    case 'date':
      return readDate(typed.trim());
    case 'choice':
      return typeof given === 'string' && options?.includes(given.trim())
        ? { value: given.trim() }
        : { fault: 'not_an_option' };
    case 'yes_no':
    case 'consent':
      return typeof given === 'boolean' ? { value: given } : { fault: 'not_a_boolean' };
  }
}
