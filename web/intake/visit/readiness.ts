import type { Answers } from '../../../src/contract/intakes/parts.ts';
import { QUESTIONS } from '../../../src/contract/intakes/rules.ts';
import type { IntakeMetadata } from '../../../src/contract/intakes/visitor.ts';
import { canContinue, type FileRow, isComing, isReplaceable } from './file-rows.ts';

/** Messages by field id, by question, or under `files` for the submission as a whole. */
export type Problems = Record<string, string | undefined>;

/** What the visitor must still do. Files on their way count as there, since sending waits for them. */
export function problemsOf(intake: IntakeMetadata, rows: readonly FileRow[], answers: Answers): Problems {
  const problems: Problems = {};
  const coming = rows.filter(isComing);
  for (const { id, required } of intake.uploadFields) {
    if (required && !coming.some((row) => row.target === id))
      problems[id] = 'Add a file here before you send.';
  }
  for (const row of rows) {
    if (canContinue(row)) problems[row.target] = `Finish or remove ${row.name} before you send.`;
    if (isReplaceable(row)) problems[row.target] = `Replace or remove ${row.name} before you send.`;
    if (row.state === 'removing' && row.error)
      problems[row.target] = `Finish removing ${row.name} before you send.`;
  }
  if (coming.length === 0 && Object.keys(problems).length === 0) problems.files = 'Add at least one file.';
  for (const question of QUESTIONS) {
    if (intake.questions[question] === 'required' && !answers[question]?.trim()) {
      problems[question] = 'Fill this in before you send.';
    }
  }
  return problems;
}

/** Leaves out blanks, answers to questions that are no longer asked, and control characters that came by pasting. */
export function answersToSend({ questions }: IntakeMetadata, answers: Answers): Answers {
  const given = QUESTIONS.filter((question) => questions[question] !== 'off').map((question) => [
    question,
    answers[question]?.replace(/[^\P{Cc}\t\r\n]|\p{Cs}/gu, ' ').trim(),
  ]);
  return Object.fromEntries(given.filter(([, text]) => text));
}
