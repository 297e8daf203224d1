import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Link, useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { SignUpPreview } from '../../../../src/contract/dashboard/accounts.ts';
import {
  Banner,
  buttonClass,
  cx,
  Form,
  LoadingState,
  RequestError,
  TextField,
  useAction,
} from '../../../ui/index.ts';
import { api, enterDashboard, meQuery } from '../../api/index.ts';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';
import { HiddenUsername, NameField, PasswordField, SubmitButton } from './fields.tsx';
import { LinkPage } from './link-page.tsx';

const PATH = '/auth/sign-up/finish';

export function FinishSignUpPage(): ReactNode {
  const { token = '' } = useSearch({ from: '/finish-sign-up' });
  const remedy = (
    <Link to="/sign-up" className={buttonClass('primary')}>
      Ask for a new link
    </Link>
  );
  return (
    <LinkPage<SignUpPreview> path={PATH} token={token} remedy={remedy}>
      {(preview) => <FinishForm token={token} {...preview} />}
    </LinkPage>
  );
}

function FinishForm({ token, email, hasAccount }: SignUpPreview & { token: string }): ReactNode {
  const [name, setName] = useState('');
  const [password, setPassword] = useState('');
  const [workspaceName, setWorkspaceName] = useState('');
  const queryClient = useQueryClient();
  const me = useQuery(meQuery);
  const signedInAs = me.data?.user.email;
  const finish = useAction({
    mutationFn: () =>
      api.post<{ workspaceId: string }>(PATH, {
        token,
        workspaceName,
        ...(!hasAccount && { name, password }),
      }),
    onSuccess: ({ workspaceId }) => enterDashboard(`/w/${workspaceId}`),
    onError(error) {
      // The link has expired or was used in another tab. Checking it again shows the way on.
      if (error instanceof RequestError && error.status === 401)
        void queryClient.resetQueries({ queryKey: [PATH, token] });
    },
  });

  return (
    <StandaloneLayout
      title="Create your workspace"
      description={
        hasAccount ? `It joins the account that ${email} already has.` : `You will sign in as ${email}.`
      }
    >
      {!me.isFetched ? (
        <LoadingState />
      ) : hasAccount && signedInAs !== email ? (
        <SignInFirst signedInAs={signedInAs} />
      ) : (
        <Form onSubmit={() => finish.mutate()} error={finish.error}>
          {!hasAccount && (
            <>
              {signedInAs && signedInAs !== email && (
                <Banner tone="warning">
                  You are signed in as {signedInAs}. This switches the browser to the new account.
                </Banner>
              )}
              <HiddenUsername email={email} />
              <NameField autoFocus value={name} onChange={setName} />
              <PasswordField isNew value={password} onChange={setPassword} />
            </>
          )}
          <TextField
            label="Workspace name"
            name="workspaceName"
            required
            maxLength={100}
            autoComplete="organization"
            hint="Your company or product. You can change it later."
            value={workspaceName}
            onChange={setWorkspaceName}
          />
          <SubmitButton action={finish}>Create workspace</SubmitButton>
        </Form>
      )}
    </StandaloneLayout>
  );
}

function SignInFirst({ signedInAs }: { signedInAs: string | undefined }): ReactNode {
  if (signedInAs)
    return (
      <Banner tone="warning">You are signed in as {signedInAs}. Sign out, then open this link again.</Banner>
    );
  const redirect = location.pathname + location.search;
  return (
    <Link to="/sign-in" search={{ redirect }} className={cx(buttonClass('primary', 'lg'), 'w-full')}>
      Sign in to continue
    </Link>
  );
}
