import { queryOptions } from '@tanstack/react-query';
import { createContext, use } from 'react';
import type { Me } from '../../../src/contract/dashboard/accounts.ts';
import { parseUrl } from '../../../src/contract/origins.ts';
import { RequestError } from '../../ui/index.ts';
import { api, lastRefusal } from './client.ts';
import { queryClient } from './query-client.ts';

export type { Me };

/** Null while nobody is signed in. */
export const meQuery = queryOptions({
  queryKey: ['me'],
  staleTime: 30_000,
  // Somebody else may change the user's role, or remove them.
  refetchInterval: ({ state }) => Boolean(state.data) && 10_000,
  refetchOnWindowFocus: 'always',
  queryFn: () =>
    api.get<Me>('/me').catch((error: unknown) => {
      if (error instanceof RequestError && error.status === 401) return null;
      throw error;
    }),
});

/** Call it after changing the user's name, or the workspaces they belong to. */
export function refreshMe(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: meQuery.queryKey });
}

// A wrong password is a 401 too, so only `/me` decides whether to leave for the sign-in page.
lastRefusal.subscribe(() =>
  queryClient.invalidateQueries({ queryKey: meQuery.queryKey }, { cancelRefetch: false }),
);

export const MeContext = createContext<Me | null>(null);

export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error('useMe works only under signedInRoute.');
  return me;
}

/** Loads the dashboard afresh after a sign-in, at `path` if that is on this site. */
export function enterDashboard(path = '/'): void {
  const target = parseUrl(path, location.origin);
  location.replace(target?.origin === location.origin ? target.href : '/');
}

/** A full load, so that nothing of the account stays in memory. */
export async function signOut(): Promise<void> {
  await api.post('/auth/sign-out');
  location.assign('/sign-in');
}
