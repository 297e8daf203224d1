import { type ReactNode, useId, useState } from 'react';
import { Badge, Button, Card, Form, PageHeader, toast, useAction } from '../../../ui/index.ts';
import { api, useMe } from '../../api/index.ts';
import { AddressCard } from './address-card.tsx';
import { HiddenUsername, PasswordField } from './fields.tsx';
import { LeavingCards } from './leaving.tsx';
import { NameCard } from './name-card.tsx';
import { refreshSecurity, useSecurity } from './security/confirm-identity.tsx';
import { FactorsCard } from './security/factors-card.tsx';
import { SessionsCard } from './security/sessions-card.tsx';

export function AccountPage(): ReactNode {
  const { user } = useMe();
  const hasPassword = useSecurity().data?.hasPassword;
  return (
    <div className="max-w-3xl">
      <PageHeader
        title="Account"
        description={user.email}
        badge={user.isAdministrator && <Badge tone="accent">Server administrator</Badge>}
      />
      <div className="space-y-6">
        <NameCard
          title="Profile"
          description="How your teams see you, in every workspace."
          label="Your name"
          current={user.name}
          save={(change) => api.patch('/me', change)}
        />
        <AddressCard />
        <FactorsCard />
        {hasPassword && <PasswordCard email={user.email} />}
        <SessionsCard />
        <LeavingCards />
      </div>
    </div>
  );
}

function PasswordCard({ email }: { email: string }): ReactNode {
  const id = useId();
  const [currentPassword, setCurrentPassword] = useState('');
  const [newPassword, setNewPassword] = useState('');
  const change = useAction({
    mutationFn: () => api.post('/auth/change-password', { currentPassword, newPassword }),
    onSuccess() {
      setCurrentPassword('');
      setNewPassword('');
      toast.success('Changed your password');
      void refreshSecurity();
    },
  });
  const footer = (
    <Button type="submit" form={id} loading={change.isPending}>
      Change password
    </Button>
  );
  return (
    <Card title="Password" description="Changing it signs your other browsers out." footer={footer}>
      <Form id={id} className="max-w-sm space-y-5" onSubmit={() => change.mutate()} error={change.error}>
        <HiddenUsername email={email} />
        <PasswordField
          label="Current password"
          name="currentPassword"
          value={currentPassword}
          onChange={setCurrentPassword}
        />
        <PasswordField
          isNew
          label="New password"
          name="newPassword"
          value={newPassword}
          onChange={setNewPassword}
        />
      </Form>
    </Card>
  );
}
