import { Switch as Radix } from 'radix-ui';
import { type ReactNode, useId } from 'react';
import type { ToggleProps } from './checkbox.tsx';

export function Switch({
  label,
  description,
  hideLabel,
  checked,
  onChange,
  disabled,
}: ToggleProps<boolean>): ReactNode {
  const id = useId();
  return (
    <div className="relative flex items-start justify-between gap-4">
      <div className={hideLabel ? 'sr-only' : 'min-w-0'}>
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {description && (
          <p id={`${id}-note`} className="text-[0.8125rem] text-muted">
            {description}
          </p>
        )}
      </div>
      <Radix.Root
        id={id}
        checked={checked}
        onCheckedChange={onChange}
        disabled={disabled}
        aria-describedby={description ? `${id}-note` : undefined}
        className="h-6 w-10 shrink-0 rounded-full bg-control p-0.5 disabled:opacity-50 data-[state=checked]:bg-accent"
      >
        <Radix.Thumb className="block size-5 rounded-full bg-surface shadow-card transition-transform data-[state=checked]:translate-x-4" />
      </Radix.Root>
    </div>
  );
}
