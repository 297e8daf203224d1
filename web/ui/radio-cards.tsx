import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useId } from 'react';
import { FieldGroup, type FieldProps, splitFieldProps } from './field.tsx';
import type { Option } from './select.tsx';

const COLUMNS = { 1: '', 2: 'sm:grid-cols-2', 3: 'sm:grid-cols-3', 4: 'grid-cols-2 sm:grid-cols-4' };

interface RadioCardsProps<T extends string> extends FieldProps {
  value: T;
  onChange: (value: T) => void;
  options: readonly (Option<T> & { icon?: LucideIcon })[];
  columns?: keyof typeof COLUMNS;
}

export function RadioCards<T extends string>(props: RadioCardsProps<T>): ReactNode {
  const [field, { value, onChange, options, columns = 2 }] = splitFieldProps(props);
  const group = useId();
  return (
    <FieldGroup {...field}>
      <div className={`grid gap-2 ${COLUMNS[columns]}`}>
        {options.map(({ icon: Icon, ...option }) => (
          <label
            key={option.value}
            className="flex cursor-pointer items-start gap-2.5 rounded-lg border border-line-strong bg-surface p-3 hover:border-control has-checked:border-accent has-checked:bg-accent-soft has-disabled:cursor-default has-disabled:opacity-60"
          >
            <input
              type="radio"
              name={group}
              className="mt-0.5 size-4 shrink-0 accent-accent"
              checked={option.value === value}
              disabled={option.disabled}
              onChange={() => onChange(option.value)}
            />
            <span className="min-w-0 flex-1">
              <span className="block font-medium">{option.label}</span>
              {option.description && (
                <span className="block text-[0.8125rem] text-muted">{option.description}</span>
              )}
            </span>
            {Icon && <Icon className="mt-0.5 text-muted" aria-hidden="true" />}
          </label>
        ))}
      </div>
    </FieldGroup>
  );
}
