import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Button, errorMessage, LoadingState, RequestError } from '../../../ui/index.ts';
import { api } from '../../api/index.ts';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';

export function BackToSignIn(): ReactNode {
  return (
    <Link to="/sign-in" className="link">
      Go to sign-in
    </Link>
  );
}

interface LinkPageProps<T> {
  /** The route that says what the token is for. */
  path: string;
  token: string;
  /** What to offer when the link is no good. */
  remedy?: ReactNode;
  footer?: ReactNode;
  children: (reply: T) => ReactNode;
}

/** A page reached by a link with a token, which is checked before anybody fills in a form. */
export function LinkPage<T>({
  path,
  token,
  remedy,
  footer = <BackToSignIn />,
  children,
}: LinkPageProps<T>): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: [path, token],
    queryFn: () => api.get<T>(path, { token: token || 'missing' }),
    staleTime: Number.POSITIVE_INFINITY,
  });
  if (data !== undefined) return children(data);
  if (!error) {
    return (
      <StandaloneLayout title="Checking your link">
        <LoadingState />
      </StandaloneLayout>
    );
  }
  const isRefused = error instanceof RequestError && error.status >= 400 && error.status < 500;
  return (
    <StandaloneLayout
      title={isRefused ? 'This link does not work' : 'Your link could not be checked'}
      description={errorMessage(error)}
      footer={footer}
    >
      {isRefused ? remedy : <Button onClick={() => refetch()}>Try again</Button>}
    </StandaloneLayout>
  );
}
