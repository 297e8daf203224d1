import { type ReactNode, useState } from 'react';
import { Banner, Button, Card } from '../../../ui/index.ts';
import { api, useMe } from '../../api/index.ts';
import { EmailField } from './fields.tsx';
import { ConfirmIdentityDialog } from './security/confirm-identity.tsx';

export function AddressCard(): ReactNode {
  const { user, instance } = useMe();
  const [email, setEmail] = useState<string | null>(null);
  const [sentTo, setSentTo] = useState<string>();
  const canMail = instance.smtp || instance.localMode;

  async function ask(confirmation: object): Promise<void> {
    const sent = await api.post<{ email: string }>('/auth/change-email', { ...confirmation, email });
    setSentTo(sent.email);
    setEmail(null);
  }
  return (
    <>
      <Card
        title="Email address"
        description={`You sign in as ${user.email}.${canMail ? '' : ' It cannot be changed while this server has no mail set up.'}`}
        actions={canMail && <Button onClick={() => setEmail('')}>Change address</Button>}
      >
        {sentTo && sentTo !== user.email ? (
          <Banner tone="info" title={`Open the link for ${sentTo}`}>
            {instance.smtp
              ? 'It was mailed there'
              : 'It is in the outbox folder of the server’s data directory'}
            , and works for a day. Until then, your address stays as it is.
          </Banner>
        ) : undefined}
      </Card>
      {email !== null && (
        <ConfirmIdentityDialog
          title="Change your address"
          description={`The new address gets a link to confirm it, and ${user.email} gets a notice.`}
          submitLabel="Send the link"
          run={ask}
          onClose={() => setEmail(null)}
        >
          <EmailField label="New address" autoComplete="email" value={email} onChange={setEmail} />
        </ConfirmIdentityDialog>
      )}
    </>
  );
}
