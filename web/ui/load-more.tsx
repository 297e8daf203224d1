import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { errorMessage } from './request-error.ts';

interface PagedQuery {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  isFetchNextPageError: boolean;
  error: unknown;
  fetchNextPage: () => unknown;
}

/** Goes under a paged list, and shows only while there is more. */
export function LoadMore({ query }: { query: PagedQuery }): ReactNode {
  if (!query.hasNextPage) return null;
  return (
    <div className="flex flex-col items-center gap-2 border-t p-3">
      {query.isFetchNextPageError && (
        <p role="alert" className="text-danger">
          {errorMessage(query.error)}
        </p>
      )}
      <Button size="sm" loading={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
        Load more
      </Button>
    </div>
  );
}
