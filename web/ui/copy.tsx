import { Check, Copy } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Banner } from './banner.tsx';
import { Button, IconButton } from './button.tsx';
import { copyText } from './clipboard.ts';
import { Field, type FieldProps } from './field.tsx';
import { toast } from './toast.tsx';

interface CopyButtonProps {
  value: string;
  label?: string;
  /** Shows the label beside the icon. */
  showLabel?: boolean;
}

export function CopyButton({ value, label = 'Copy', showLabel }: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [copied]);
  const shared = {
    icon: copied ? Check : Copy,
    onClick: () => copyText(value).then(() => setCopied(true), toast.error),
  };
  return (
    <span className="relative inline-flex shrink-0">
      {showLabel ? <Button {...shared}>{label}</Button> : <IconButton {...shared} label={label} />}
      <span aria-live="polite" className="sr-only">
        {copied && 'Copied'}
      </span>
    </span>
  );
}

export function CopyField({ value, ...field }: FieldProps & { value: string }): ReactNode {
  return (
    <Field {...field}>
      {(control) => (
        <div className="flex items-center rounded-lg border border-line-strong bg-sunken pr-0.5">
          <input
            {...control}
            readOnly
            value={value}
            onFocus={(event) => event.target.select()}
            className="h-9 w-full min-w-0 truncate rounded-lg px-3 font-mono text-[0.8125rem] -outline-offset-1"
          />
          <CopyButton value={value} />
        </div>
      )}
    </Field>
  );
}

/** A key or signing secret at the only moment when it can be read. */
export function SecretOnce({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <div className="space-y-4">
      <Banner tone="warning" title="Copy it now">
        It will not be shown again. Keep it on your server, never in a browser or an app.
      </Banner>
      <CopyField label={label} value={value} />
    </div>
  );
}
