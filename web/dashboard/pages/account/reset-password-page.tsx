import { Link, useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { buttonClass, Form, useAction } from '../../../ui/index.ts';
import { api, enterDashboard } from '../../api/index.ts';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';
import { HiddenUsername, PasswordField, SubmitButton } from './fields.tsx';
import { LinkPage } from './link-page.tsx';
import { orSecondFactor } from './ways-in.tsx';

export function ResetPasswordPage(): ReactNode {
  const { token = '' } = useSearch({ from: '/reset-password' });
  const [password, setPassword] = useState('');
  const reset = useAction({
    mutationFn: () => orSecondFactor(api.post('/auth/reset-password', { token, password })),
    onSuccess: () => enterDashboard(),
  });
  const remedy = (
    <Link to="/forgot-password" className={buttonClass('primary')}>
      Get a new link
    </Link>
  );

  return (
    <LinkPage<{ email: string }> path="/auth/reset-password" token={token} remedy={remedy}>
      {({ email }) => (
        <StandaloneLayout
          title="Choose a new password"
          description={`For ${email}. Every other browser will be signed out.`}
        >
          <Form onSubmit={() => reset.mutate()} error={reset.error}>
            <HiddenUsername email={email} />
            <PasswordField isNew autoFocus label="New password" value={password} onChange={setPassword} />
            <SubmitButton action={reset}>Save and sign in</SubmitButton>
          </Form>
        </StandaloneLayout>
      )}
    </LinkPage>
  );
}
