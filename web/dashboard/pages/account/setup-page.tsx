import { useSearch } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { Form, TextField, useAction } from '../../../ui/index.ts';
import { api, enterDashboard } from '../../api/index.ts';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';
import { EmailField, NameField, PasswordField, SubmitButton } from './fields.tsx';
import { LinkPage } from './link-page.tsx';
import { useSignInOptions } from './ways-in.tsx';

export function SetupPage(): ReactNode {
  const { token = '' } = useSearch({ from: '/setup' });
  return (
    <LinkPage<{ workspaceName: string | null }> path="/auth/setup" token={token}>
      {({ workspaceName }) => <SetupForm token={token} existing={workspaceName} />}
    </LinkPage>
  );
}

function SetupForm({ token, existing }: { token: string; existing: string | null }): ReactNode {
  const [name, setName] = useState('');
  const [email, setEmail] = useState('');
  const [password, setPassword] = useState('');
  const [workspaceName, setWorkspaceName] = useState(existing ?? 'My workspace');
  const hasPasswords = useSignInOptions()?.passwords ?? true;
  const setUp = useAction({
    mutationFn: () =>
      api.post<{ workspaceId: string }>('/auth/setup', {
        token,
        name,
        email,
        workspaceName,
        ...(hasPasswords && { password }),
      }),
    onSuccess: ({ workspaceId }) => enterDashboard(`/w/${workspaceId}`),
  });

  return (
    <StandaloneLayout
      title="Set up Stowage"
      description="Make the first account. It administers this server, and invites everybody else."
    >
      <Form onSubmit={() => setUp.mutate()} error={setUp.error}>
        <NameField autoFocus value={name} onChange={setName} />
        <EmailField
          value={email}
          onChange={setEmail}
          hint={!hasPasswords && 'The one that your single sign-on provider has for you.'}
        />
        {hasPasswords && <PasswordField isNew value={password} onChange={setPassword} />}
        <TextField
          label="Workspace name"
          name="workspaceName"
          required
          maxLength={100}
          hint={existing && 'It keeps the key and the files that it already has.'}
          value={workspaceName}
          onChange={setWorkspaceName}
        />
        <SubmitButton action={setUp}>Create account</SubmitButton>
      </Form>
    </StandaloneLayout>
  );
}
