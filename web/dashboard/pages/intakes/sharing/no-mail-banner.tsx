import type { ReactNode } from 'react';
import { Banner } from '../../../../ui/index.ts';
import { useMe } from '../../../api/index.ts';

/** Shown only on a server without SMTP. `children` says what that means for the task at hand. */
export function NoMailBanner({ children }: { children: string }): ReactNode {
  const { smtp, localMode } = useMe().instance;
  if (smtp) return null;
  return (
    <Banner tone="warning" title="Mail is not set up">
      {children}{' '}
      {localMode && 'Until STOWAGE_SMTP_URL is set, mail is only written to outbox/ in the data directory.'}
    </Banner>
  );
}
