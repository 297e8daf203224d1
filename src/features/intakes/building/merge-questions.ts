import { invalid } from '../../../contract/errors.ts';
import type { CustomQuestion, QuestionDraft } from '../../../contract/intakes/custom-questions.ts';
import { fromJson, toJson } from '../../../platform/database/codec.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import { takeFreeKey } from './merge-fields.ts';

const MAX_RETIRED_QUESTIONS = 200;

/** A draft without a key is the known question with its label, or else gets a key that no question has had. */
export function mergeQuestions(
  drafts: QuestionDraft[],
  before: IntakeRow,
): Pick<IntakeRow, 'custom_questions' | 'retired_questions'> {
  const known = [...fromJson(before.custom_questions), ...fromJson(before.retired_questions)];
  const used = new Set<string>();
  for (const [at, { key }] of drafts.entries()) {
    if (key === undefined) continue;
    if (used.has(key))
      throw invalid(`customQuestions.${at}.key`, `Two questions have the key "${key}". Give each its own.`);
    used.add(key);
  }

  const questions = drafts.map(({ key: given, label, type, required, options }): CustomQuestion => {
    const key =
      given ??
      known.find((question) => question.label === label && !used.has(question.key))?.key ??
      takeFreeKey(label, new Set([...used, ...known.map((question) => question.key)]), 'question');
    used.add(key);
    return { key, label, type, required, options: type === 'choice' ? [...new Set(options)] : undefined };
  });
  const retired = known.filter(({ key }) => !used.has(key)).slice(0, MAX_RETIRED_QUESTIONS);
  return {
    custom_questions: toJson(questions),
    // Only submissions have a use for them.
    retired_questions: toJson(
      before.submission_count > 0 ? retired.map(({ key, label }) => ({ key, label })) : [],
    ),
  };
}
