import { Link } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { buttonClass, Form, Select, TextField, toast, useAction } from '../../../ui/index.ts';
import { api, enterDashboard, signOut, useMe, usePlans } from '../../api/index.ts';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';
import { SubmitButton } from './fields.tsx';
import { DeleteAccountLink } from './leaving.tsx';
import { useSignInOptions } from './ways-in.tsx';

export function NewWorkspacePage(): ReactNode {
  const { user, workspaces } = useMe();
  const [name, setName] = useState('');
  const [plan, setPlan] = useState('unlimited');
  const plans = usePlans({ enabled: user.isAdministrator }).data ?? [{ name: plan, label: 'Unlimited' }];
  const create = useAction({
    mutationFn: () => api.post<{ workspace: { id: string } }>('/workspaces', { name, plan }),
    onSuccess: ({ workspace }) => enterDashboard(`/w/${workspace.id}`),
  });
  const maySignUp = useSignInOptions()?.signUp;
  const hasWorkspace = workspaces.length > 0;
  const footer = hasWorkspace ? (
    <Link to="/" className="link">
      Back to the dashboard
    </Link>
  ) : (
    <span className="flex justify-center gap-5">
      <button type="button" className="link" onClick={() => signOut().catch(toast.error)}>
        Sign out
      </button>
      <DeleteAccountLink />
    </span>
  );

  if (!user.isAdministrator && maySignUp && !workspaces.some(({ role }) => role === 'owner')) {
    return (
      <StandaloneLayout
        title={hasWorkspace ? 'Get a workspace of your own' : 'You are in no workspace'}
        description={`Sign up as ${user.email} for one of your own, or ask to be invited to one that exists.`}
        footer={footer}
      >
        <Link to="/sign-up" className={buttonClass('primary')}>
          Sign up for a workspace
        </Link>
      </StandaloneLayout>
    );
  }
  if (!user.isAdministrator) {
    return (
      <StandaloneLayout
        title={hasWorkspace ? 'Ask for a workspace' : 'You are in no workspace'}
        description={`Only this server’s administrator makes workspaces. Ask them for one, or have ${user.email} invited to one that exists.`}
        footer={footer}
      />
    );
  }
  return (
    <StandaloneLayout
      title="New workspace"
      description="It has its own projects, keys, team and limits. You will be its owner."
      footer={footer}
    >
      <Form onSubmit={() => create.mutate()} error={create.error}>
        <TextField
          label="Name"
          name="name"
          required
          autoFocus
          maxLength={100}
          value={name}
          onChange={setName}
        />
        <Select
          label="Plan"
          name="plan"
          options={plans.map(({ name, label }) => ({ value: name, label }))}
          value={plan}
          onChange={setPlan}
          hint="You can change it later, under Plan and usage."
        />
        <SubmitButton action={create}>Create workspace</SubmitButton>
      </Form>
    </StandaloneLayout>
  );
}
