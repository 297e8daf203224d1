import { useQuery } from '@tanstack/react-query';
import Bowser from 'bowser';
import { Monitor, Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BrowserSession } from '../../../../../src/contract/dashboard/sign-in.ts';
import { Badge, Button, Card, QueryBoundary, Time, toast, useAction } from '../../../../ui/index.ts';
import { api } from '../../../api/index.ts';
import { refreshSecurity } from './confirm-identity.tsx';
import { ListRow } from './list-row.tsx';

const METHODS = { password: 'with a password', passkey: 'with a passkey', oidc: 'by single sign-on' };

export function SessionsCard(): ReactNode {
  const sessions = useQuery({
    queryKey: ['account', 'sessions'],
    queryFn: () => api.get<{ items: BrowserSession[] }>('/me/sessions'),
  });
  const signOutOthers = useAction({
    mutationFn: () => api.post('/auth/sign-out-others'),
    onSuccess: () => toast.success('Signed out everywhere else'),
    onError: toast.error,
    onSettled: refreshSecurity,
  });
  return (
    <Card
      flush
      title="Where you are signed in"
      description="A browser stays signed in until it has not been used for 14 days."
      actions={
        <Button loading={signOutOthers.isPending} onClick={() => signOutOthers.mutate()}>
          Sign out everywhere else
        </Button>
      }
    >
      <QueryBoundary query={sessions}>
        {({ items }) => (
          <ul className="divide-y">
            {items.map((session) => (
              <SessionRow key={session.id} {...session} />
            ))}
          </ul>
        )}
      </QueryBoundary>
    </Card>
  );
}

function SessionRow({ id, isCurrent, method, address, userAgent, createdAt }: BrowserSession): ReactNode {
  const { browser, os, platform } = Bowser.parse(userAgent || 'unknown');
  const name = (browser.name || 'Unknown browser') + (os.name ? ` on ${os.name}` : '');
  const end = useAction({
    mutationFn: () => api.delete(`/me/sessions/${id}`),
    onSuccess: () => toast.success(`Signed out of ${name}`),
    onError: toast.error,
    onSettled: refreshSecurity,
  });
  return (
    <ListRow
      icon={platform.type === 'mobile' ? Smartphone : Monitor}
      title={
        <>
          {name} {isCurrent && <Badge tone="accent">This browser</Badge>}
        </>
      }
      detail={
        <>
          Signed in <Time value={createdAt} /> {METHODS[method]}
          {address && `, from ${address}`}
        </>
      }
    >
      {!isCurrent && (
        <Button
          size="sm"
          aria-label={`End the session of ${name}`}
          loading={end.isPending}
          onClick={() => end.mutate()}
        >
          End
        </Button>
      )}
    </ListRow>
  );
}
