import { useQuery } from '@tanstack/react-query';
import { Link, useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { OidcProblem } from '../../../../src/contract/dashboard/sign-in.ts';
import { Banner, Form, useAction } from '../../../ui/index.ts';
import { api, enterDashboard } from '../../api/index.ts';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';
import { EmailField, PasswordField, SubmitButton } from './fields.tsx';
import { canUsePasskeys, PasskeyButton } from './passkey.tsx';
import { OtherWays, orSecondFactor, SingleSignOnLink, useSignInOptions } from './ways-in.tsx';

const PROBLEMS: Record<OidcProblem, string> = {
  unavailable: 'Single sign-on did not work. Try again. If it goes on, the server’s log has the cause.',
  interrupted: 'That sign-in took more than ten minutes, or began in another browser. Try again.',
  denied: 'The sign-in was cancelled or refused at your provider.',
  unverified: 'Your provider has not verified your mail address. Verify it there, and try again.',
  uninvited:
    'The address that your provider gave has no account or open invitation here. Ask for an invitation.',
  'other-person':
    'The account with your address is linked to somebody else at your provider. Ask whoever runs this server to recover it.',
};

export function ForgotPasswordLink(): ReactNode {
  return (
    <Link to="/forgot-password" className="link">
      Forgot your password?
    </Link>
  );
}

export function SignInPage(): ReactNode {
  const { redirect, problem } = useSearch({ from: '/sign-in' });
  const options = useSignInOptions();
  const [email, setEmail] = useState('');
  const [password, setPassword] = useState('');
  const status = useQuery({
    queryKey: ['auth-status'],
    queryFn: () => api.get<{ hasAccounts: boolean }>('/auth/status'),
  });
  const signIn = useAction({
    mutationFn: () => orSecondFactor(api.post('/auth/sign-in/email', { email, password }), redirect),
    onSuccess: () => enterDashboard(redirect),
  });

  if (options === undefined) return null;
  const { passwords, singleSignOn } = options;
  const trouble = Object.entries(PROBLEMS).find(([name]) => name === problem)?.[1];
  const provider = singleSignOn && (
    <SingleSignOnLink redirect={redirect} variant={passwords ? 'secondary' : 'primary'} />
  );
  const passkey = canUsePasskeys() && <PasskeyButton path="/auth/sign-in/passkey" redirect={redirect} />;

  return (
    <StandaloneLayout
      title="Sign in"
      description={
        options.signUp ? (
          <>
            New here?{' '}
            <Link to="/sign-up" className="link">
              Create an account
            </Link>
          </>
        ) : (
          'Accounts come by invitation.'
        )
      }
      footer={passwords ? <ForgotPasswordLink /> : `You will sign in at ${singleSignOn}.`}
    >
      {status.data?.hasAccounts === false && (
        <Banner title="This server has no account yet" className="mb-5">
          Open the set-up link that it printed when it started, in its terminal or its container’s output.
        </Banner>
      )}
      {trouble && signIn.isIdle && (
        <Banner tone="danger" className="mb-5">
          {trouble}
        </Banner>
      )}
      {passwords && (
        <Form onSubmit={() => signIn.mutate()} error={signIn.error}>
          <EmailField autoFocus value={email} onChange={setEmail} />
          <PasswordField value={password} onChange={setPassword} />
          <SubmitButton action={signIn}>Sign in</SubmitButton>
        </Form>
      )}
      {passwords
        ? (provider || passkey) && (
            <OtherWays>
              {provider}
              {passkey}
            </OtherWays>
          )
        : provider}
    </StandaloneLayout>
  );
}
