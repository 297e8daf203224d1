import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { cx } from './class-names.ts';
import { Spinner } from './spinner.tsx';

const VARIANTS = {
  primary: 'bg-accent text-on-accent shadow-card hover:bg-accent-hover',
  secondary: 'border border-line-strong bg-surface text-ink shadow-card hover:bg-sunken',
  ghost: 'text-muted hover:bg-ink/6 hover:text-ink',
  danger: 'bg-danger text-on-accent shadow-card hover:bg-danger/90',
};
const SIZES = { sm: 'h-8 gap-1.5 px-2.5 text-[0.8125rem]', md: 'h-9 gap-2 px-3.5', lg: 'h-11 gap-2 px-5' };
const BASE =
  'inline-flex pointer-coarse:min-h-11 pointer-coarse:min-w-11 shrink-0 items-center justify-center rounded-lg font-medium whitespace-nowrap disabled:pointer-events-none disabled:opacity-50';

export type ButtonVariant = keyof typeof VARIANTS;
type ButtonSize = keyof typeof SIZES;

/** For links that look like buttons. */
export function buttonClass(variant: ButtonVariant = 'secondary', size: ButtonSize = 'md'): string {
  return cx(BASE, VARIANTS[variant], SIZES[size]);
}

interface ButtonProps extends ComponentProps<'button'> {
  variant?: ButtonVariant;
  size?: ButtonSize;
  icon?: LucideIcon;
  /** Shows a spinner and ignores clicks, but keeps the focus, which `disabled` would drop. */
  loading?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant, size, icon: Icon, loading, className, children, onClick, ...rest } = props;
  return (
    <button
      type="button"
      aria-disabled={loading || undefined}
      className={cx(buttonClass(variant, size), className)}
      onClick={loading ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {loading ? <Spinner /> : Icon && <Icon aria-hidden="true" />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
  variant?: ButtonVariant;
}

export function IconButton(props: IconButtonProps): ReactNode {
  const { icon: Icon, label, variant = 'ghost', className, ...rest } = props;
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={cx(BASE, VARIANTS[variant], 'size-8', className)}
      {...rest}
    >
      <Icon aria-hidden="true" />
    </button>
  );
}
