import { useQuery } from '@tanstack/react-query';
import { Link, useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { InvitationPreview } from '../../../../src/contract/dashboard/team.ts';
import { Banner, capitalize, Form, LoadingState, useAction } from '../../../ui/index.ts';
import { api, enterDashboard, meQuery } from '../../api/index.ts';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';
import { LIMITED_ADMIN, ROLE_DESCRIPTIONS } from '../team/role-field.tsx';
import { HiddenUsername, NameField, PasswordField, SubmitButton } from './fields.tsx';
import { LinkPage } from './link-page.tsx';
import { ForgotPasswordLink } from './sign-in-page.tsx';
import { OtherWays, orSecondFactor, SingleSignOnLink, useSignInOptions } from './ways-in.tsx';

export function InvitationPage(): ReactNode {
  const { token = '' } = useSearch({ from: '/invitation' });
  return (
    <LinkPage<{ invitation: InvitationPreview }> path="/auth/invitation" token={token}>
      {({ invitation }) => <InvitationForm token={token} {...invitation} />}
    </LinkPage>
  );
}

function InvitationForm({
  token,
  email,
  role,
  isLimited,
  workspaceName,
  hasAccount,
}: InvitationPreview & { token: string }): ReactNode {
  const [name, setName] = useState('');
  const [password, setPassword] = useState('');
  const me = useQuery(meQuery);
  const signedInAs = me.data?.user.email;
  const mustSignIn = hasAccount && signedInAs !== email;
  const options = useSignInOptions();
  const here = location.pathname + location.search;
  const isSignedIn = hasAccount && !mustSignIn;
  // A new account joins as it is made, which uses this link up.
  const provider = options?.singleSignOn && !isSignedIn && (
    <SingleSignOnLink
      redirect={hasAccount ? here : undefined}
      variant={options.passwords ? 'secondary' : 'primary'}
    />
  );
  const accept = useAction({
    async mutationFn() {
      if (mustSignIn) await orSecondFactor(api.post('/auth/sign-in/email', { email, password }), here);
      return api.post<{ workspaceId: string }>(
        '/auth/invitation',
        hasAccount ? { token } : { token, name, password },
      );
    },
    onSuccess: ({ workspaceId }) => enterDashboard(`/w/${workspaceId}`),
  });

  return (
    <StandaloneLayout
      title={`Join ${workspaceName}`}
      description={`This invitation is for ${email}.`}
      footer={mustSignIn && options?.passwords && <ForgotPasswordLink />}
    >
      <p className="mb-5 rounded-lg bg-sunken px-3 py-2.5">
        <span className="block font-medium">
          Your role: {capitalize(role)}
          {isLimited && ', in chosen projects'}
        </span>
        <span className="text-muted">
          {isLimited && role === 'admin' ? LIMITED_ADMIN : ROLE_DESCRIPTIONS[role]}
        </span>
      </p>
      {!me.isFetched || !options ? (
        <LoadingState />
      ) : !options.passwords && !isSignedIn ? (
        provider
      ) : (
        <Form onSubmit={() => accept.mutate()} error={accept.error}>
          {signedInAs && signedInAs !== email && (
            <Banner tone="warning">
              You are signed in as {signedInAs}. Joining switches this browser to the invited account.
            </Banner>
          )}
          {mustSignIn && options.signUp && (
            <Banner title="No account yet?">
              Open the link in the invitation’s mail. Or{' '}
              <Link to="/sign-up" className="link">
                sign up
              </Link>
              , then come back to this one.
            </Banner>
          )}
          <HiddenUsername email={email} />
          {!hasAccount && <NameField autoFocus value={name} onChange={setName} />}
          {(mustSignIn || !hasAccount) && (
            <PasswordField isNew={!hasAccount} value={password} onChange={setPassword} />
          )}
          <SubmitButton action={accept}>
            {mustSignIn ? 'Sign in and join' : 'Join the workspace'}
          </SubmitButton>
        </Form>
      )}
      {provider && options.passwords && <OtherWays>{provider}</OtherWays>}
    </StandaloneLayout>
  );
}
