import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { type ButtonVariant, buttonClass, Spinner, toast, useAction } from '../../ui/index.ts';

interface DownloadLinkProps {
  href: string;
  /** A small request that needs the same rights. The browser would save a refusal of `href` as a file. */
  check: () => Promise<unknown>;
  icon: LucideIcon;
  variant?: ButtonVariant;
  children: ReactNode;
}

/** For an export or a ZIP, which the browser streams to disk by itself. */
export function DownloadLink({ href, check, icon: Icon, variant, children }: DownloadLinkProps): ReactNode {
  const start = useAction({
    mutationFn: () => check(),
    onSuccess: () => Object.assign(document.createElement('a'), { href, download: '' }).click(),
    onError: toast.error,
  });
  return (
    <a
      download
      href={href}
      className={buttonClass(variant)}
      onClick={(event) => {
        event.preventDefault();
        if (event.detail < 2) start.mutate();
      }}
    >
      {start.isPending ? <Spinner /> : <Icon aria-hidden="true" />} {children}
    </a>
  );
}
