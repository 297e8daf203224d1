import { useQuery } from '@tanstack/react-query';
import { Link, useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { PendingSignIn } from '../../../../src/contract/dashboard/sign-in.ts';
import { Banner, buttonClass, errorMessage, Form, TextField, useAction } from '../../../ui/index.ts';
import { api, enterDashboard } from '../../api/index.ts';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';
import { AppCodeField, SubmitButton } from './fields.tsx';
import { canUsePasskeys, PasskeyButton } from './passkey.tsx';
import { OtherWays } from './ways-in.tsx';

export function SecondFactorPage(): ReactNode {
  const { redirect } = useSearch({ from: '/second-factor' });
  const [isRecovering, setRecovering] = useState(false);
  const { data: pending, error } = useQuery({
    queryKey: ['second-factor'],
    queryFn: () => api.get<PendingSignIn>('/auth/second-factor'),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const startAgain = (className: string): ReactNode => (
    <Link to="/sign-in" search={{ redirect }} className={className}>
      Start again
    </Link>
  );
  if (pending === undefined) {
    return (
      error && (
        <StandaloneLayout title="You are not signed in" description={errorMessage(error)}>
          {startAgain(buttonClass('primary'))}
        </StandaloneLayout>
      )
    );
  }

  const passkey = canUsePasskeys() ? (
    <PasskeyButton
      path="/auth/second-factor/passkey"
      redirect={redirect}
      variant={pending.totp ? 'secondary' : 'primary'}
    />
  ) : (
    <Banner tone="warning">This browser cannot use your passkey here.</Banner>
  );
  const footer = (
    <span className="flex flex-wrap justify-center gap-x-5 gap-y-2">
      <button type="button" className="link" onClick={() => setRecovering(!isRecovering)}>
        {isRecovering ? `Use your ${pending.totp ? 'app' : 'passkey'}` : 'Use a recovery code'}
      </button>
      {startAgain('link')}
    </span>
  );
  return (
    <StandaloneLayout
      title="Confirm that it is you"
      description={`Signing in as ${pending.email}.`}
      footer={footer}
    >
      {(isRecovering || pending.totp) && (
        <CodeForm key={String(isRecovering)} isRecovery={isRecovering} redirect={redirect} />
      )}
      {!isRecovering && pending.passkey && (pending.totp ? <OtherWays>{passkey}</OtherWays> : passkey)}
    </StandaloneLayout>
  );
}

function CodeForm({
  isRecovery,
  redirect,
}: {
  isRecovery: boolean;
  redirect: string | undefined;
}): ReactNode {
  const [code, setCode] = useState('');
  const send = useAction({
    mutationFn: () => api.post('/auth/second-factor', { code }),
    onSuccess: () => enterDashboard(redirect),
  });
  return (
    <Form onSubmit={() => send.mutate()} error={send.error}>
      {isRecovery ? (
        <TextField
          label="Recovery code"
          name="code"
          hint="Each works once. If you have none left, ask whoever runs this server to recover your account."
          required
          autoFocus
          maxLength={100}
          autoComplete="off"
          autoCapitalize="none"
          spellCheck={false}
          value={code}
          onChange={setCode}
        />
      ) : (
        <AppCodeField autoFocus value={code} onChange={setCode} />
      )}
      <SubmitButton action={send}>Confirm</SubmitButton>
    </Form>
  );
}
