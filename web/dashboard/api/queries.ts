import {
  keepPreviousData,
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
} from '@tanstack/react-query';
import type { Page } from '../../../src/contract/schemas/common.ts';
import { RequestError, toast, useAction } from '../../ui/index.ts';
import type { Api, QueryParams } from './client.ts';
import { queryClient } from './query-client.ts';
import { useWorkspace } from './workspace.ts';

type ReadOptions<T> = Omit<UseQueryOptions<T>, 'queryKey' | 'queryFn'>;

/** Fetches again what is on screen for the workspace, or only what was read from `path`. */
export function refreshWorkspace(workspaceId: string, path?: string): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: path ? [workspaceId, path] : [workspaceId] });
}

export function useWorkspaceQuery<T>(
  path: string,
  params?: QueryParams,
  options?: ReadOptions<T>,
): UseQueryResult<T> {
  const { id, api } = useWorkspace();
  return useQuery({
    queryKey: [id, path, params],
    queryFn: ({ signal }) => api.get<T>(path, params, signal),
    ...options,
  });
}

interface ListOptions {
  enabled?: boolean;
  refetchInterval?: number | false;
  /** Keeps the old rows on screen while other filters load. */
  keepPrevious?: boolean;
  /** For a list that is not under the workspace's address. */
  from?: Api;
}

/** A paged list whose `data` is every item loaded so far. */
export function useWorkspaceList<T>(
  path: string,
  params?: QueryParams,
  { keepPrevious, from, ...options }: ListOptions = {},
): UseInfiniteQueryResult<T[]> {
  const { id, api } = useWorkspace();
  return useInfiniteQuery({
    queryKey: [id, path, params, 'pages'],
    queryFn: ({ pageParam, signal }) =>
      (from ?? api).get<Page<T>>(path, { ...params, cursor: pageParam }, signal),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.nextCursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    ...options,
  });
}

/** Every page of a short list, for pickers. */
export function useWholeList<T>(path: string, options?: ReadOptions<T[]>): UseQueryResult<T[]> {
  const { id, api } = useWorkspace();
  async function readFrom(cursor: string | null, signal: AbortSignal): Promise<T[]> {
    const { items, nextCursor } = await api.get<Page<T>>(path, { limit: 100, cursor }, signal);
    return nextCursor ? [...items, ...(await readFrom(nextCursor, signal))] : items;
  }
  return useQuery({
    queryKey: [id, path, 'whole'],
    queryFn: ({ signal }) => readFrom(null, signal),
    ...options,
  });
}

interface ChangeOptions<Result, Input> {
  /** A toast for when it worked. */
  success?: string;
  /** Shows failure as a toast: for buttons outside a form or a confirmation, which show it themselves. */
  toastError?: boolean;
  onSuccess?: (result: Result, input: Input) => unknown;
}

/** A change to the workspace, after which all that is on screen is fetched again. */
export function useWorkspaceMutation<Result, Input = void>(
  change: (api: Api, input: Input) => Promise<Result>,
  { success, toastError, onSuccess }: ChangeOptions<Result, Input> = {},
): UseMutationResult<Result, Error, Input> {
  const { id, api } = useWorkspace();
  return useAction<Result, Input>({
    mutationFn: (input: Input) => change(api, input),
    onError(error) {
      if (toastError) toast.error(error);
      // What is on screen is out of date.
      if (error instanceof RequestError && [404, 409].includes(error.status)) void refreshWorkspace(id);
    },
    async onSuccess(result, input) {
      await onSuccess?.(result, input);
      await refreshWorkspace(id);
      if (success) toast.success(success);
    },
  });
}
