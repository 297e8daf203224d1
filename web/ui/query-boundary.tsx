import { CloudAlert, RotateCw, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { EmptyState } from './empty-state.tsx';
import { errorMessage, RequestError } from './request-error.ts';

export function LoadingState(): ReactNode {
  return (
    <div role="status" aria-busy="true" className="relative animate-pulse space-y-5 p-5">
      <span className="sr-only">Loading</span>
      {['w-2/5', 'w-3/5', 'w-1/3'].map((width) => (
        <div key={width} className="flex items-center gap-3">
          <div className="size-8 rounded-lg bg-line" />
          <div className={`h-3 rounded-full bg-line ${width}`} />
        </div>
      ))}
    </div>
  );
}

interface ErrorStateProps {
  error: unknown;
  onRetry: () => void;
  level?: 1 | 2;
}

export function ErrorState({ error, onRetry, level }: ErrorStateProps): ReactNode {
  const missing = error instanceof RequestError && error.status === 404;
  const retry = (
    <Button icon={RotateCw} onClick={onRetry}>
      Try again
    </Button>
  );
  return (
    <div role="alert">
      <EmptyState
        icon={missing ? SearchX : CloudAlert}
        title={missing ? 'Not found' : 'This could not be loaded'}
        level={level}
        action={retry}
      >
        {errorMessage(error)}
      </EmptyState>
    </div>
  );
}

interface QueryBoundaryProps<T> {
  query: { data: T | undefined; error: unknown; refetch: () => unknown };
  /** Shown when the data is an empty array. */
  empty?: ReactNode;
  loading?: ReactNode;
  children: (data: T) => ReactNode;
}

/** Loading, error and empty states for a query. Data already shown stays when a refresh fails, unless it is gone. */
export function QueryBoundary<T>({ query, empty, loading, children }: QueryBoundaryProps<T>): ReactNode {
  const { data, error } = query;
  if (data === undefined || (error instanceof RequestError && error.status === 404)) {
    return error ? (
      <ErrorState error={error} onRetry={() => query.refetch()} />
    ) : (
      (loading ?? <LoadingState />)
    );
  }
  return empty && Array.isArray(data) && data.length === 0 ? empty : children(data);
}
