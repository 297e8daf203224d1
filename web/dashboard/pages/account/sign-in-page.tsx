import { useQuery } from '@tanstack/react-query';
import { Link, useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { Banner, Form, useAction } from '../../../ui/index.ts';
import { api, enterDashboard } from '../../api/index.ts';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';
import { EmailField, PasswordField, SubmitButton } from './fields.tsx';

export function ForgotPasswordLink(): ReactNode {
  return (
    <Link to="/forgot-password" className="link">
      Forgot your password?
    </Link>
  );
}

export function SignInPage(): ReactNode {
  const { redirect } = useSearch({ from: '/sign-in' });
  const [email, setEmail] = useState('');
  const [password, setPassword] = useState('');
  const status = useQuery({
    queryKey: ['auth-status'],
    queryFn: () => api.get<{ hasAccounts: boolean }>('/auth/status'),
  });
  const signIn = useAction({
    mutationFn: () => api.post('/auth/sign-in/email', { email, password }),
    onSuccess: () => enterDashboard(redirect),
  });

  return (
    <StandaloneLayout
      title="Sign in"
      description="Accounts come by invitation."
      footer={<ForgotPasswordLink />}
    >
      {status.data?.hasAccounts === false && (
        <Banner title="This server has no account yet" className="mb-5">
          Open the set-up link that it printed when it started, in its terminal or its container’s output.
        </Banner>
      )}
      <Form onSubmit={() => signIn.mutate()} error={signIn.error}>
        <EmailField autoFocus value={email} onChange={setEmail} />
        <PasswordField value={password} onChange={setPassword} />
        <SubmitButton action={signIn}>Sign in</SubmitButton>
      </Form>
    </StandaloneLayout>
  );
}
