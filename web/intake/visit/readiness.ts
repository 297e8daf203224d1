import { missingFiles } from '../../../src/contract/intakes/owed.ts';
import type { Answers } from '../../../src/contract/intakes/parts.ts';
import { QUESTIONS } from '../../../src/contract/intakes/rules.ts';
import type { IntakeMetadata } from '../../../src/contract/intakes/visitor.ts';
import { t } from '../language.ts';
import { keptIn, stillRejected } from './earlier-files.ts';
import { canContinue, isComing, isReplaceable } from './file-rows.ts';
import { readResponses } from './responses.ts';
import type { FormState } from './visit-state.ts';

/** Messages by field id, by question, or under `files` for the submission as a whole. */
export type Problems = Record<string, string | undefined>;

/** What the visitor must still do. Files on their way count as there, since sending waits for them. */
export function problemsOf(
  intake: IntakeMetadata,
  { rows, answers, responses, earlier = [] }: FormState,
): Problems {
  const problems: Problems = {};
  const coming = rows.filter(isComing);
  for (const field of intake.uploadFields) {
    const { id, minFiles } = field;
    const count = missingFiles(
      field,
      keptIn(earlier, id).length + coming.filter((row) => row.target === id).length,
    );
    if (count > 0) problems[id] = minFiles === 1 ? t('todo.addFile') : t('todo.addMore', { count });
  }
  for (const { fieldId, name } of stillRejected(earlier, rows))
    problems[fieldId] = t('todo.replace', { name });
  for (const row of rows) {
    if (canContinue(row)) problems[row.target] = t('todo.finish', { name: row.name });
    if (isReplaceable(row)) problems[row.target] = t('todo.replace', { name: row.name });
    if (row.state === 'removing' && row.error)
      problems[row.target] = t('todo.finishRemoving', { name: row.name });
  }
  if (coming.length + earlier.length === 0 && Object.keys(problems).length === 0)
    problems.files = t('todo.addAny');
  for (const question of QUESTIONS) {
    if (intake.questions[question] === 'required' && !answers[question]?.trim()) {
      problems[question] = t('todo.answer');
    }
  }
  return { ...problems, ...readResponses(intake, responses).problems };
}

/** Leaves out answers to questions that are no longer asked, and control characters that came by pasting. */
export function answersToSend({ questions }: IntakeMetadata, answers: Answers): Answers {
  const given = QUESTIONS.filter((question) => questions[question] !== 'off').map((question) => [
    question,
    answers[question]?.replace(/[^\P{Cc}\t\r\n]|\p{Cs}/gu, ' ').trim(),
  ]);
  return Object.fromEntries(given);
}
