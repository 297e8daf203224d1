import { type ReactNode, useId } from 'react';
import { FieldGroup, type FieldProps, splitFieldProps } from './field.tsx';
import type { Option } from './select.tsx';

export interface ToggleProps<State> {
  label: string;
  description?: ReactNode;
  hideLabel?: boolean;
  checked: State;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
}

export function Checkbox({
  label,
  description,
  hideLabel,
  checked,
  onChange,
  disabled,
}: ToggleProps<boolean | 'indeterminate'>): ReactNode {
  const id = useId();
  return (
    <div className="relative flex items-start gap-2.5">
      <input
        id={id}
        type="checkbox"
        className="mt-0.5 size-4 shrink-0 cursor-pointer accent-accent disabled:cursor-default"
        ref={(input) => {
          if (input) input.indeterminate = checked === 'indeterminate';
        }}
        checked={checked === true}
        disabled={disabled}
        aria-describedby={description ? `${id}-note` : undefined}
        onChange={(event) => onChange(event.target.checked)}
      />
      <div className={hideLabel ? 'sr-only' : 'min-w-0 wrap-anywhere'}>
        <label htmlFor={id}>{label}</label>
        {description && (
          <p id={`${id}-note`} className="text-[0.8125rem] text-muted">
            {description}
          </p>
        )}
      </div>
    </div>
  );
}

interface CheckboxGroupProps<T extends string> extends FieldProps {
  value: readonly T[];
  onChange: (value: T[]) => void;
  options: readonly Option<T>[];
  columns?: 1 | 2;
}

export function CheckboxGroup<T extends string>(props: CheckboxGroupProps<T>): ReactNode {
  const [field, { value, onChange, options, columns }] = splitFieldProps(props);
  return (
    <FieldGroup {...field}>
      <div className={columns === 2 ? 'grid gap-2.5 sm:grid-cols-2' : 'grid gap-2.5'}>
        {options.map(({ value: option, ...text }) => (
          <Checkbox
            key={option}
            {...text}
            checked={value.includes(option)}
            onChange={(on) => onChange(on ? [...value, option] : value.filter((other) => other !== option))}
          />
        ))}
      </div>
    </FieldGroup>
  );
}
