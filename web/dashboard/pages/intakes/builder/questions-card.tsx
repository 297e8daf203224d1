import type { ReactNode } from 'react';
import { QUESTIONS } from '../../../../../src/contract/intakes/rules.ts';
import { Card, capitalize, Select } from '../../../../ui/index.ts';
import type { SectionProps } from './draft.ts';

const MODES = [
  { value: 'off', label: 'Not asked' },
  { value: 'optional', label: 'Optional' },
  { value: 'required', label: 'Required' },
] as const;

export function QuestionsCard({ draft: { questions }, change }: SectionProps): ReactNode {
  return (
    <Card title="Questions" description="The answers tell you whose files these are.">
      <div className="grid gap-4 sm:grid-cols-3">
        {QUESTIONS.map((question) => (
          <Select
            key={question}
            name={`questions.${question}`}
            label={capitalize(question)}
            options={MODES}
            value={questions[question]}
            onChange={(mode) => change({ questions: { ...questions, [question]: mode } })}
          />
        ))}
      </div>
    </Card>
  );
}
