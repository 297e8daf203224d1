import { ArrowDown, ArrowUp, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  MAX_QUESTION_LENGTH,
  QUESTION_TYPES,
  type QuestionType,
} from '../../../../../src/contract/intakes/rules.ts';
import { Checkbox, IconButton, Select, TextArea } from '../../../../ui/index.ts';
import type { DraftQuestion } from './draft-questions.ts';

const TYPE_LABELS: Record<QuestionType, string> = {
  text: 'Short text',
  long_text: 'Long text',
  number: 'Number',
  date: 'Date',
  choice: 'Choice from a list',
  yes_no: 'Yes or no',
  consent: 'Consent, with a box to tick',
};
const TYPES = QUESTION_TYPES.map((value) => ({ value, label: TYPE_LABELS[value] }));

interface QuestionEditorProps {
  question: DraftQuestion;
  at: number;
  count: number;
  isJustAdded: boolean;
  onChange: (changes: Partial<DraftQuestion>) => void;
  onMove: (to: number) => void;
  onRemove: () => void;
}

export function QuestionEditor(props: QuestionEditorProps): ReactNode {
  const { question, at, count, isJustAdded, onChange, onMove, onRemove } = props;
  const called = `question ${at + 1}`;
  return (
    <li className="space-y-3 rounded-lg border border-line-strong p-3">
      <TextArea
        required
        hideLabel
        label={`Wording of ${called}`}
        name={`customQuestions.${at}.label`}
        rows={question.type === 'consent' || question.label.length > 60 ? 3 : 1}
        placeholder={question.type === 'consent' ? 'I agree that…' : 'Your question'}
        maxLength={MAX_QUESTION_LENGTH}
        autoFocus={isJustAdded}
        value={question.label}
        onChange={(label) => onChange({ label })}
      />
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <Select
          hideLabel
          label={`Type of ${called}`}
          name={`customQuestions.${at}.type`}
          options={TYPES}
          value={question.type}
          onChange={(type) => onChange({ type })}
        />
        <Checkbox
          label="Must be answered"
          checked={question.required}
          onChange={(required) => onChange({ required })}
        />
        <div className="ml-auto flex *:aria-disabled:opacity-40">
          {[at - 1, at + 1].map((to) => (
            <IconButton
              key={to - at}
              icon={to < at ? ArrowUp : ArrowDown}
              label={`Move ${called} ${to < at ? 'up' : 'down'}`}
              aria-disabled={to < 0 || to === count}
              onClick={() => to >= 0 && to < count && onMove(to)}
            />
          ))}
          <IconButton icon={Trash2} label={`Remove ${called}`} onClick={onRemove} />
        </div>
      </div>
      {question.type === 'choice' && (
        <TextArea
          required
          label={`Options of ${called}`}
          name={`customQuestions.${at}.options`}
          hint="One on each line."
          value={question.options}
          onChange={(options) => onChange({ options })}
        />
      )}
    </li>
  );
}
