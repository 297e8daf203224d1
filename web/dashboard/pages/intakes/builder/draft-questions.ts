/** Custom questions as the builder's controls hold them. */
import type { CustomQuestion } from '../../../../../src/contract/intakes/custom-questions.ts';

export interface DraftQuestion extends Pick<CustomQuestion, 'label' | 'type' | 'required'> {
  /** What tells it from the others while it has no key, and when two people's edits are merged. */
  id: string;
  key?: string;
  /** One on each line. */
  options: string;
}

let questionsMade = 0;

export function newQuestion(): DraftQuestion {
  questionsMade += 1;
  return { id: `new ${questionsMade}`, label: '', type: 'text', required: false, options: '' };
}

export function toDraftQuestion({ options = [], ...question }: CustomQuestion): DraftQuestion {
  return { ...question, id: question.key, options: options.join('\n') };
}

export function toQuestion({
  key,
  label,
  type,
  required,
  options,
}: DraftQuestion): Omit<CustomQuestion, 'key'> & { key?: string } {
  const lines = options.split('\n').map((line) => line.trim());
  return {
    key,
    label,
    type,
    required,
    options: type === 'choice' ? [...new Set(lines)].filter(Boolean) : undefined,
  };
}
