import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Field, type FieldProps, splitFieldProps } from './field.tsx';
import { splitList } from './split-list.ts';
import { useAfterPress } from './use-after-press.ts';

const PROBLEMS_SHOWN = 10;

interface ListInputProps extends FieldProps {
  value: readonly string[];
  onChange: (value: string[]) => void;
  placeholder?: string;
  /** Turns typed or pasted text into items. */
  split?: (text: string) => string[];
  /** An item's stored form, or what is wrong with it. */
  parse?: (item: string) => { value: string } | { problem: string };
}

/** A list of short values. Enter, a comma, a paste or leaving the field adds what was typed. */
export function ListInput(props: ListInputProps): ReactNode {
  const [field, { value, onChange, placeholder, split = splitList, parse }] = splitFieldProps(props);
  const input = useRef<HTMLInputElement>(null);
  const afterPress = useAfterPress();
  const [draft, setDraft] = useState('');
  const [problem, setProblem] = useState<string>();

  // Blocks the form while refused text remains, so that it is never dropped unnoticed.
  useEffect(() => input.current?.setCustomValidity(problem ?? ''), [problem]);

  function add(text: string): void {
    const results = split(text).map((item) => ({ item, ...(parse?.(item) ?? { value: item }) }));
    const accepted = results.flatMap((result) => ('value' in result ? [result.value] : []));
    const refused = results.flatMap((result) => ('problem' in result ? [result] : []));
    if (accepted.length > 0) onChange([...new Set([...value, ...accepted])]);
    setDraft(refused.map(({ item }) => item).join(', '));
    const problems = [...new Set(refused.map(({ problem }) => problem))];
    const more =
      problems.length > PROBLEMS_SHOWN ? ` ${problems.length - PROBLEMS_SHOWN} more are in the field.` : '';
    setProblem(problems.slice(0, PROBLEMS_SHOWN).join(' ') + more || undefined);
  }

  return (
    <Field {...field} error={problem ?? field.error}>
      {(control) => (
        <div className="flex min-h-9 flex-wrap items-center gap-1 rounded-lg border border-control bg-surface p-1 -outline-offset-1 outline-accent has-aria-invalid:border-danger has-[input:focus]:outline-2">
          {value.map((item) => (
            <span
              key={item}
              className="flex max-w-full items-center rounded-md bg-sunken pl-2 text-[0.8125rem]"
            >
              <span className="truncate">{item}</span>
              <button
                type="button"
                aria-label={`Remove ${item}`}
                className="grid size-6 shrink-0 place-items-center rounded-md text-muted hover:text-ink"
                onClick={() => {
                  onChange(value.filter((other) => other !== item));
                  input.current?.focus();
                }}
              >
                <X className="size-3.5" aria-hidden="true" />
              </button>
            </span>
          ))}
          <input
            {...control}
            ref={input}
            value={draft}
            placeholder={value.length === 0 ? placeholder : 'Add another'}
            autoCapitalize="none"
            autoComplete="off"
            spellCheck={false}
            className="h-6.5 min-w-0 flex-1 basis-32 px-2 text-base outline-none placeholder:text-muted sm:text-sm"
            onChange={(event) => {
              setDraft(event.target.value);
              setProblem(undefined);
            }}
            onBlur={() => afterPress(() => add(draft))}
            onPaste={(event) => {
              // A text input would join pasted lines into one word.
              event.preventDefault();
              const { selectionStart, selectionEnd } = event.currentTarget;
              const pasted = event.clipboardData.getData('text');
              add(draft.slice(0, selectionStart ?? 0) + pasted + draft.slice(selectionEnd ?? 0));
            }}
            onKeyDown={(event) => {
              if (event.nativeEvent.isComposing) return;
              if (event.key === ',' || (event.key === 'Enter' && draft !== '')) {
                event.preventDefault();
                add(draft);
              }
            }}
          />
        </div>
      )}
    </Field>
  );
}
