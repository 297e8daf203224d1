import { Plus } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { MAX_CUSTOM_QUESTIONS, QUESTIONS } from '../../../../../src/contract/intakes/rules.ts';
import { Button, Card, capitalize, Select } from '../../../../ui/index.ts';
import type { SectionProps } from './draft.ts';
import { type DraftQuestion, newQuestion } from './draft-questions.ts';
import { QuestionEditor } from './question-editor.tsx';

const MODES = [
  { value: 'off', label: 'Not asked' },
  { value: 'optional', label: 'Optional' },
  { value: 'required', label: 'Required' },
] as const;

function CustomQuestions({ draft: { customQuestions: questions }, change }: SectionProps): ReactNode {
  const [addedId, setAddedId] = useState<string>();
  const list = useRef<HTMLOListElement>(null);
  const set = (customQuestions: DraftQuestion[]): void => change({ customQuestions });
  const add = (): void => {
    const question = newQuestion();
    set([...questions, question]);
    setAddedId(question.id);
  };
  return (
    <>
      <ol
        ref={list}
        tabIndex={-1}
        aria-label="Your own questions"
        className="space-y-2 outline-none not-empty:mt-5"
      >
        {questions.map((question, at) => {
          const others = questions.filter((other) => other !== question);
          const placed = (to: number, changed = question): DraftQuestion[] => [
            ...others.slice(0, to),
            changed,
            ...others.slice(to),
          ];
          return (
            <QuestionEditor
              key={question.id}
              question={question}
              at={at}
              count={questions.length}
              isJustAdded={question.id === addedId}
              onChange={(changes) => set(placed(at, { ...question, ...changes }))}
              onMove={(to) => set(placed(to))}
              onRemove={() => {
                set(others);
                list.current?.focus({ preventScroll: true });
              }}
            />
          );
        })}
      </ol>
      {questions.length < MAX_CUSTOM_QUESTIONS && (
        <Button icon={Plus} className="mt-4" onClick={add}>
          Add question
        </Button>
      )}
    </>
  );
}

export function QuestionsCard({ draft, change }: SectionProps): ReactNode {
  const { questions } = draft;
  return (
    <Card title="Questions" description="Ask whose files these are, and anything else that you need to know.">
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
      <CustomQuestions draft={draft} change={change} />
    </Card>
  );
}
