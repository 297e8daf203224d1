/** What the pages that sign somebody in have in common. */
import { useQuery } from '@tanstack/react-query';
import { Building2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SignInOptions } from '../../../../src/contract/dashboard/sign-in.ts';
import { type ButtonVariant, buttonClass, cx, fieldError } from '../../../ui/index.ts';
import { toQueryString } from '../../api/client.ts';
import { api } from '../../api/index.ts';

/** Undefined until the server has answered. If it cannot, passwords are offered, and trying one says why. */
export function useSignInOptions(): SignInOptions | undefined {
  const { data, isFetched } = useQuery({
    queryKey: ['sign-in-options'],
    queryFn: () => api.get<SignInOptions>('/auth/options'),
    retry: false,
  });
  return data ?? (isFetched ? { passwords: true, singleSignOn: null } : undefined);
}

/** For a request that signs in by password. If a second factor is owed, it leaves for that page, and never settles. */
export function orSecondFactor<Reply>(request: Promise<Reply>, redirect?: string): Promise<Reply> {
  return request.catch((error: unknown) => {
    if (fieldError(error, 'secondFactor') === undefined) throw error;
    location.replace(`/second-factor${toQueryString({ redirect })}`);
    return new Promise<never>(() => {});
  });
}

export function SingleSignOnLink({
  redirect,
  variant,
}: {
  redirect?: string;
  variant: ButtonVariant;
}): ReactNode {
  return (
    <a href={api.url('/auth/oidc/start', { redirect })} className={cx(buttonClass(variant, 'lg'), 'w-full')}>
      <Building2 aria-hidden="true" /> Use single sign-on
    </a>
  );
}

export function OtherWays({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="mt-5 space-y-3">
      <p className="flex items-center gap-3 pb-2 text-muted before:flex-1 before:border-t after:flex-1 after:border-t">
        or
      </p>
      {children}
    </div>
  );
}
