/** The custom questions, between what the visitor types and what the server takes. */
import type { CustomQuestion, ResponseValue } from '../../../src/contract/intakes/custom-questions.ts';
import { type ResponseFault, readResponse } from '../../../src/contract/intakes/read-response.ts';
import { t, words } from '../language.ts';

/** By key, as typed. Null is an answer that was cleared. */
export type Typed = Record<string, ResponseValue | null>;

interface Asking {
  customQuestions: CustomQuestion[];
}

/** A key may be any word, `constructor` too. */
export function typedFor(typed: Typed, key: string): ResponseValue | null {
  return Object.entries(typed).find(([other]) => other === key)?.[1] ?? null;
}

/** Spain and Mexico write numbers differently, so the browser's region counts if the page is in its language. */
function numberLocale(): string {
  return navigator.languages.find((tag) => tag.split('-')[0] === words.language) ?? words.language;
}

export function writeNumber(value: number, useGrouping = false): string {
  return value.toLocaleString(numberLocale(), { useGrouping, maximumFractionDigits: 20 });
}

function explainFault(fault: ResponseFault, { type }: CustomQuestion): string {
  const example = writeNumber(1234.5);
  const messages: Partial<Record<ResponseFault, string>> = {
    no_consent: t('todo.consent'),
    too_long: t('response.tooLong'),
    not_a_date: t('response.notDate'),
    not_a_number: t('response.notNumber', { example }),
    unclear_number: t('response.unclearNumber', { example }),
    long_number: t('response.longNumber'),
  };
  return messages[fault] ?? t(type === 'choice' || type === 'yes_no' ? 'todo.choose' : 'todo.answer');
}

/** What to send, and a message under `responses.<key>` for each answer that cannot be. */
export function readResponses(
  { customQuestions }: Asking,
  typed: Typed,
): { values: Typed; problems: Record<string, string> } {
  const values: Typed = {};
  const problems: Record<string, string> = {};
  for (const question of customQuestions) {
    const { key, type, options } = question;
    const given = typedFor(typed, key);
    // An option that the owner has since removed is not on show, so it counts as no answer.
    const isShown = type !== 'choice' || options?.includes(String(given));
    const reading = readResponse(question, isShown ? given : null, numberLocale());
    if ('fault' in reading) problems[`responses.${key}`] = explainFault(reading.fault, question);
    else values[key] = reading.value ?? null;
  }
  return { values, problems };
}

export function showResponse({ customQuestions }: Asking, key: string, value: ResponseValue): string {
  if (typeof value === 'boolean') return t(value ? 'response.yes' : 'response.no');
  // A year or a customer number would look wrong in thousands.
  if (typeof value === 'number') return writeNumber(value);
  const isDate = customQuestions.some((question) => question.key === key && question.type === 'date');
  return isDate && /^\d{4}-\d\d-\d\d$/.test(value) ? words.day(value) : value;
}
