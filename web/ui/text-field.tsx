import { Search } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { cx } from './class-names.ts';
import { Field, type FieldProps, splitFieldProps } from './field.tsx';

// 16 px on phones, below which iOS zooms in on focus.
export const CONTROL_CLASS =
  'w-full min-w-0 rounded-lg border border-control bg-surface text-base text-ink placeholder:text-muted focus-visible:-outline-offset-1 disabled:bg-sunken disabled:text-muted aria-invalid:border-danger aria-invalid:outline-danger sm:text-sm';

interface TextValue {
  value: string;
  onChange: (value: string) => void;
}

type TextFieldProps = FieldProps & TextValue & Omit<ComponentProps<'input'>, keyof TextValue>;

export function TextField(props: TextFieldProps): ReactNode {
  const [field, { onChange, ...input }] = splitFieldProps(props);
  return (
    <Field {...field}>
      {(control) => (
        <input
          className={cx(CONTROL_CLASS, 'h-9 px-3 pointer-coarse:h-11')}
          onChange={(event) => onChange(event.target.value)}
          {...control}
          {...input}
        />
      )}
    </Field>
  );
}

type TextAreaProps = FieldProps & TextValue & Omit<ComponentProps<'textarea'>, keyof TextValue>;

export function TextArea(props: TextAreaProps): ReactNode {
  const [field, { onChange, ...input }] = splitFieldProps(props);
  return (
    <Field {...field}>
      {(control) => (
        <textarea
          rows={3}
          className={cx(CONTROL_CLASS, 'block px-3 py-2')}
          onChange={(event) => onChange(event.target.value)}
          {...control}
          {...input}
        />
      )}
    </Field>
  );
}

export function SearchField(props: TextValue & { label: string; className?: string }): ReactNode {
  return (
    <div className={cx('relative', props.className)}>
      <Search
        className="pointer-events-none absolute top-1/2 left-3 -translate-y-1/2 text-muted"
        aria-hidden="true"
      />
      <input
        type="search"
        aria-label={props.label}
        placeholder={props.label}
        className={cx(CONTROL_CLASS, 'h-9 pr-3 pl-9 pointer-coarse:h-11')}
        value={props.value}
        onChange={(event) => props.onChange(event.target.value)}
      />
    </div>
  );
}
