import { type ReactNode, useState } from 'react';
import type { IssuedInvitation } from '../../../../src/contract/dashboard/team.ts';
import type { Role } from '../../../../src/contract/roles.ts';
import {
  Banner,
  Checkbox,
  CopyField,
  FormDialog,
  formatDate,
  ShownOnceDialog,
  UNSAVED_CHANGES,
} from '../../../ui/index.ts';
import { useMe, useWorkspaceMutation } from '../../api/index.ts';
import { EmailField } from '../account/fields.tsx';
import { RoleField } from './role-field.tsx';

export interface InviteDraft {
  email: string;
  role: Role;
}

/** The form, and then the link that it made. */
export function InviteDialog({ draft, onClose }: { draft: InviteDraft; onClose: () => void }): ReactNode {
  const { smtp } = useMe().instance;
  const [email, setEmail] = useState(draft.email);
  const [role, setRole] = useState(draft.role);
  const [sendMail, setSendMail] = useState(smtp);
  const invite = useWorkspaceMutation((api) =>
    api.post<IssuedInvitation>('/invitations', { email, role, sendMail }),
  );

  if (invite.data) return <LinkDialog issued={invite.data} onClose={onClose} />;
  return (
    <FormDialog
      title={draft.email ? 'Invite again' : 'Invite somebody'}
      description={
        draft.email ? 'The earlier link will stop working.' : 'They get a link that works once, for a week.'
      }
      submitLabel={sendMail ? 'Send invitation' : 'Create link'}
      warning={email !== draft.email && UNSAVED_CHANGES}
      pending={invite.isPending}
      error={invite.error}
      onSubmit={() => invite.mutate()}
      onClose={onClose}
    >
      <EmailField
        autoComplete="off"
        hint={!smtp && 'This server has no mail set up, so you pass the link on yourself.'}
        value={email}
        onChange={setEmail}
      />
      <RoleField value={role} onChange={setRole} />
      {smtp && <Checkbox label="Send the link by mail" checked={sendMail} onChange={setSendMail} />}
    </FormDialog>
  );
}

function LinkDialog({
  issued: { invitation, link, mail },
  onClose,
}: {
  issued: IssuedInvitation;
  onClose: () => void;
}): ReactNode {
  return (
    <ShownOnceDialog
      title={mail.status === 'sent' ? 'Invitation sent' : 'Pass this link on'}
      description={`For ${invitation.email}.`}
      onClose={onClose}
    >
      <div className="space-y-5">
        {mail.status === 'failed' && (
          <Banner tone="warning" title="The mail could not be sent">
            {mail.error}
          </Banner>
        )}
        <CopyField
          label="Invitation link"
          value={link}
          hint={`Shown only now. Whoever has it can join until ${formatDate(invitation.expiresAt)}.`}
        />
      </div>
    </ShownOnceDialog>
  );
}
