import { ChevronsUpDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Avatar } from '../../ui/index.ts';

interface IdentityButtonProps extends ComponentProps<'button'> {
  /** Said first by screen readers. */
  purpose: string;
  heading: string;
  detail: string;
  square?: boolean;
}

/** Opens the workspace menu or the user menu. */
export function IdentityButton({
  purpose,
  heading,
  detail,
  square,
  className,
  ...rest
}: IdentityButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`relative flex w-full shrink-0 items-center gap-2.5 rounded-lg px-2 py-1.5 text-left ${className}`}
      {...rest}
    >
      <span className="sr-only">{purpose}: </span>
      <Avatar name={heading} square={square} />
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{heading}</span>
        <span className="block truncate text-xs text-muted">{detail}</span>
      </span>
      <ChevronsUpDown className="text-muted" aria-hidden="true" />
    </button>
  );
}
