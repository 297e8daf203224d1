import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { AccountSecurity } from '../../../../../src/contract/dashboard/sign-in.ts';
import { FormDialog, RequestError, useAction } from '../../../../ui/index.ts';
import { api, refreshMe, useMe } from '../../../api/index.ts';
import { queryClient } from '../../../api/query-client.ts';
import { HiddenUsername, PasswordField } from '../fields.tsx';

export function useSecurity(): UseQueryResult<AccountSecurity> {
  return useQuery({
    queryKey: ['account', 'security'],
    queryFn: () => api.get<AccountSecurity>('/me/security'),
  });
}

/** The factors, the sessions, and which workspaces are open. */
export async function refreshSecurity(): Promise<void> {
  await Promise.all([queryClient.invalidateQueries({ queryKey: ['account'] }), refreshMe()]);
}

interface ConfirmIdentityProps {
  title: string;
  description: string;
  submitLabel: string;
  danger?: boolean;
  submitDisabled?: boolean;
  /** Gets the body that proves who is asking. */
  run: (confirmation: { password?: string }) => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
}

/** A change that a stolen cookie must not be enough for. It takes the password, or a fresh sign-in from somebody who has none. */
export function ConfirmIdentityDialog({ run, children, ...dialog }: ConfirmIdentityProps): ReactNode {
  const { user } = useMe();
  const hasPassword = useSecurity().data?.hasPassword;
  const [password, setPassword] = useState('');
  const action = useAction({
    mutationFn: () => run(hasPassword ? { password } : {}),
    onSettled: refreshSecurity,
  });
  const isStale = action.error instanceof RequestError && action.error.status === 403;
  return (
    <FormDialog
      {...dialog}
      size="sm"
      pending={action.isPending}
      error={action.error}
      onSubmit={() => action.mutate()}
    >
      {children}
      {hasPassword && (
        <>
          <HiddenUsername email={user.email} />
          <PasswordField label="Your password" value={password} onChange={setPassword} />
        </>
      )}
      {isStale && (
        <a className="link" href={`/sign-in?redirect=${encodeURIComponent(location.pathname)}`}>
          Sign in again
        </a>
      )}
    </FormDialog>
  );
}
