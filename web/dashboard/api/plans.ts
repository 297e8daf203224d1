import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ListedPlan } from '../../../src/contract/dashboard/plans.ts';
import { api } from './client.ts';
import { queryClient } from './query-client.ts';

const queryKey = ['plans'];

/** For the administrator alone. */
export function usePlans({ enabled = true } = {}): UseQueryResult<ListedPlan[]> {
  return useQuery({
    queryKey,
    enabled,
    staleTime: 0,
    queryFn: async ({ signal }) => (await api.get<{ items: ListedPlan[] }>('/admin/plans', {}, signal)).items,
  });
}

export function refreshPlans(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey });
}
