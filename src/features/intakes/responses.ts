import type { FieldProblem } from '../../contract/errors.ts';
import type { Responses, ResponseValue } from '../../contract/intakes/custom-questions.ts';
import { type ResponseFault, readResponse } from '../../contract/intakes/read-response.ts';
import { MAX_RESPONSE_LENGTH } from '../../contract/intakes/rules.ts';
import { fromJson } from '../../platform/database/codec.ts';
import type { IntakeRow, StoredResponse, SubmissionRow } from '../../platform/database/tables/intakes.ts';

const FAULTS: Record<ResponseFault, string> = {
  missing: 'needs an answer',
  no_consent: 'must be agreed to, with true',
  not_text: 'takes text',
  too_long: `is too long. A text has at most ${MAX_RESPONSE_LENGTH.text} characters, and a long text ${MAX_RESPONSE_LENGTH.long_text}`,
  not_a_number: 'takes a number',
  unclear_number: 'could be read with thousands or with decimals. Send a JSON number',
  long_number: 'has more than 15 digits',
  not_a_date: 'takes a date that exists, as YYYY-MM-DD',
  not_an_option: 'takes one of its options',
  not_a_boolean: 'takes true or false',
};

export function storedResponses({ responses }: SubmissionRow): StoredResponse[] {
  return responses === null ? [] : fromJson(responses);
}

export function responsesOf(submission: SubmissionRow): Responses {
  return Object.fromEntries(storedResponses(submission).map(({ key, value }) => [key, value]));
}

/** For a spreadsheet or a text file. */
export function inWords(value: ResponseValue): string | number {
  if (typeof value !== 'boolean') return value;
  return value ? 'Yes' : 'No';
}

/**
 * What a finalize leaves stored. A key that it leaves out keeps its earlier value. One that is not asked is
 * ignored, since the owner may just have removed its question.
 */
export function takeResponses(
  intake: IntakeRow,
  submission: SubmissionRow,
  given: Record<string, unknown>,
): { responses: StoredResponse[]; problems: FieldProblem[] } {
  const questions = fromJson(intake.custom_questions);
  const earlier = storedResponses(submission);
  const responses: StoredResponse[] = [];
  const problems: FieldProblem[] = [];
  for (const question of questions) {
    const { key, label, type } = question;
    const isGiven = Object.hasOwn(given, key);
    const kept = isGiven ? undefined : earlier.find((response) => response.key === key);
    const reading = readResponse(question, isGiven ? given[key] : kept?.value);
    if ('fault' in reading)
      problems.push({ field: `responses.${key}`, message: `"${label}" ${FAULTS[reading.fault]}.` });
    else if (reading.value !== undefined) responses.push(kept ?? { key, label, type, value: reading.value });
  }
  const unasked = earlier.filter(({ key }) => !questions.some((question) => question.key === key));
  return { responses: [...responses, ...unasked], problems };
}
