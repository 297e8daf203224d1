import type { ReactNode } from 'react';
import { Logo, useDocumentTitle } from '../../ui/index.ts';

interface StandaloneLayoutProps {
  title: string;
  description?: ReactNode;
  /** Under the card, such as a link back to sign-in. */
  footer?: ReactNode;
  children?: ReactNode;
}

/** The frame of pages outside a workspace: sign-in, set-up, invitations. */
export function StandaloneLayout({ title, description, footer, children }: StandaloneLayoutProps): ReactNode {
  useDocumentTitle(title);
  return (
    <main className="flex min-h-dvh flex-col items-center bg-linear-to-b from-accent-soft to-canvas to-45% px-4 pt-[12dvh] pb-12">
      <Logo />
      <div className="mt-7 w-full max-w-sm rounded-2xl border bg-surface p-6 shadow-card sm:max-w-md sm:p-8">
        <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {description && <p className="mt-1.5 text-muted wrap-anywhere">{description}</p>}
        {children && <div className="mt-6">{children}</div>}
      </div>
      {footer && <div className="mt-5 max-w-sm text-center text-muted">{footer}</div>}
    </main>
  );
}
