import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { cx } from './class-names.ts';
import { Field, type FieldProps, splitFieldProps } from './field.tsx';
import { CONTROL_CLASS } from './text-field.tsx';

export interface Option<T extends string> {
  value: T;
  label: string;
  description?: string;
  disabled?: boolean;
}

interface SelectProps<T extends string> extends FieldProps {
  value: T;
  onChange: (value: T) => void;
  options: readonly Option<T>[];
  disabled?: boolean;
  required?: boolean;
}

/** The native control, which phones and screen readers handle best. */
export function Select<T extends string>(props: SelectProps<T>): ReactNode {
  const [field, { onChange, options, ...select }] = splitFieldProps(props);
  return (
    <Field {...field}>
      {(control) => (
        <div className="relative">
          <select
            className={cx(CONTROL_CLASS, 'h-9 appearance-none truncate ps-3 pe-9 pointer-coarse:h-11')}
            onChange={(event) => onChange(event.target.value as T)}
            {...control}
            {...select}
          >
            {options.map(({ value, label, disabled }) => (
              <option key={value} value={value} disabled={disabled}>
                {label}
              </option>
            ))}
          </select>
          <ChevronDown
            className="pointer-events-none absolute top-1/2 end-3 -translate-y-1/2 text-muted"
            aria-hidden="true"
          />
        </div>
      )}
    </Field>
  );
}
