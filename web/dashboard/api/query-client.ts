import { QueryClient } from '@tanstack/react-query';
import { RequestError } from '../../ui/index.ts';

function isPassing(error: unknown): boolean {
  return error instanceof RequestError && (error.status === 0 || error.status >= 500);
}

// `always`: a server on this machine is reachable while the browser believes it is offline.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && isPassing(error) },
    mutations: { networkMode: 'always' },
  },
});
