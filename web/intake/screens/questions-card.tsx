import type { ReactNode } from 'react';
import type { Answers, Questions } from '../../../src/contract/intakes/parts.ts';
import { MAX_ANSWER_LENGTH, QUESTIONS } from '../../../src/contract/intakes/rules.ts';
import { cx } from '../../ui/class-names.ts';
import { TextArea, TextField } from '../../ui/text-field.tsx';
import { t } from '../language.ts';
import type { Problems } from '../visit/readiness.ts';
import { CARD_CLASS, TOUCH_FIELD_CLASS } from './layout.tsx';

interface QuestionsCardProps {
  questions: Questions;
  answers: Answers;
  problems: Problems;
  onAnswer(answers: Answers): void;
}

export function QuestionsCard({ questions, answers, problems, onAnswer }: QuestionsCardProps): ReactNode {
  const asked = QUESTIONS.filter((question) => questions[question] !== 'off');
  if (asked.length === 0) return null;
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
            onChange={(text: string) => onAnswer({ [question]: text })}
          />
        );
      })}
    </section>
  );
}
