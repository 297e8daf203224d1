import { ApiError, type FieldProblem } from '../../../contract/errors.ts';
import { owedBy } from '../../../contract/intakes/owed.ts';
import type { Answers } from '../../../contract/intakes/parts.ts';
import { QUESTIONS } from '../../../contract/intakes/rules.ts';
import type { SubmissionFile } from '../../../contract/intakes/visitor.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';

function fileProblems(intake: IntakeRow, ready: SubmissionFile[]): FieldProblem[] {
  // Also those in a field that has since been removed.
  const rejected = ready
    .filter(({ decision, replacedBy }) => decision === 'rejected' && !replacedBy)
    .map(({ fieldKey, name }) => ({
      field: fieldKey,
      message: `"${name}" was rejected. Replace it or take it back.`,
    }));
  const lacking = owedBy(fromJson(intake.upload_fields), ready)
    .filter((owed) => owed.missing > owed.rejected.length)
    .map(({ field: { key, label, minFiles }, missing }) => ({
      field: key,
      message:
        minFiles === 1
          ? `"${label}" needs a file.`
          : `"${label}" needs at least ${minFiles} files (minFiles). Add ${missing} more.`,
    }));
  const problems = [...rejected, ...lacking];
  return problems.length === 0 && ready.length === 0
    ? [{ field: 'files', message: 'Add at least one file.' }]
    : problems;
}

/** Throws with all that keeps the submission from being finalized. */
export function checkComplete(
  intake: IntakeRow,
  files: SubmissionFile[],
  answers: Answers,
  responseProblems: FieldProblem[],
): void {
  if (files.some(({ status }) => status === 'PROCESSING')) {
    throw new ApiError(
      'INVALID_STATE',
      'A file is still PROCESSING. Wait until it has been checked, then submit again.',
    );
  }
  const questions = fromJson(intake.questions);
  const unanswered = QUESTIONS.filter((question) => questions[question] === 'required' && !answers[question]);
  const details = [
    ...fileProblems(
      intake,
      files.filter(({ status }) => status === 'COMPLETED'),
    ),
    ...unanswered.map((question) => ({
      field: `answers.${question}`,
      message: `A ${question} is required.`,
    })),
    ...responseProblems,
  ];
  if (details.length > 0)
    throw new ApiError('VALIDATION_ERROR', details.map(({ message }) => message).join(' '), { details });
}
