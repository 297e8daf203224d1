import { Link, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { buttonClass, Form, useAction } from '../../../ui/index.ts';
import { api, useMe } from '../../api/index.ts';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';
import { SubmitButton } from './fields.tsx';
import { LinkPage } from './link-page.tsx';

const toDashboard = (className: string): ReactNode => (
  <Link to="/" reloadDocument className={className}>
    Go to the dashboard
  </Link>
);

export function ConfirmEmailPage(): ReactNode {
  const { token = '' } = useSearch({ from: '/signed-in/confirm-email' });
  const { user } = useMe();
  const confirm = useAction({ mutationFn: () => api.post('/auth/confirm-email', { token }) });

  return (
    <LinkPage<{ email: string }> path="/auth/confirm-email" token={token} footer={toDashboard('link')}>
      {({ email }) =>
        confirm.isSuccess ? (
          <StandaloneLayout
            title="Your address has changed"
            description={`From now on, sign in as ${email}.`}
          >
            {toDashboard(buttonClass('primary'))}
          </StandaloneLayout>
        ) : (
          <StandaloneLayout
            title="Confirm your new address"
            description={`You will sign in as ${email} instead of ${user.email}. Every other browser will be signed out.`}
            footer={toDashboard('link')}
          >
            <Form onSubmit={() => confirm.mutate()} error={confirm.error}>
              <SubmitButton action={confirm}>Change my address</SubmitButton>
            </Form>
          </StandaloneLayout>
        )
      }
    </LinkPage>
  );
}
