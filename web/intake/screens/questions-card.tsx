import type { ReactNode } from 'react';
import { MAX_ANSWER_LENGTH, QUESTIONS } from '../../../src/contract/intakes/rules.ts';
import type { IntakeMetadata } from '../../../src/contract/intakes/visitor.ts';
import { cx } from '../../ui/class-names.ts';
import { TextArea, TextField } from '../../ui/text-field.tsx';
import { t } from '../language.ts';
import type { Problems } from '../visit/readiness.ts';
import { typedFor } from '../visit/responses.ts';
import type { FormActions, FormState } from '../visit/visit-state.ts';
import { CustomQuestionField } from './custom-question.tsx';
import { CARD_CLASS, TOUCH_FIELD_CLASS } from './layout.tsx';

interface QuestionsCardProps {
  intake: IntakeMetadata;
  state: FormState;
  problems: Problems;
  actions?: FormActions;
}

export function QuestionsCard({
  intake,
  state: { answers, responses },
  problems,
  actions,
}: QuestionsCardProps): ReactNode {
  const { questions, customQuestions } = intake;
  const asked = QUESTIONS.filter((question) => questions[question] !== 'off');
  if (asked.length + customQuestions.length === 0) return null;
  return (
    <section className={cx(CARD_CLASS, TOUCH_FIELD_CLASS, 'space-y-4')}>
      <h2 className="text-[1.0625rem] font-semibold">{t('form.details')}</h2>
      {asked.map((question) => {
        const Control = question === 'note' ? TextArea : TextField;
        return (
          <Control
            key={question}
            label={t(`question.${question}`)}
            name={question}
            dir="auto"
            optional={questions[question] === 'optional' && t('page.optional')}
            aria-required={questions[question] === 'required'}
            autoComplete={question === 'name' ? 'name' : 'off'}
            maxLength={MAX_ANSWER_LENGTH[question]}
            error={problems[question]}
            value={answers[question] ?? ''}
            onChange={(text: string) => actions?.answer({ [question]: text })}
          />
        );
      })}
      {customQuestions.map((question) => (
        <CustomQuestionField
          key={question.key}
          question={question}
          value={typedFor(responses, question.key)}
          problem={problems[`responses.${question.key}`]}
          onChange={(value) => actions?.respond({ [question.key]: value })}
        />
      ))}
    </section>
  );
}
