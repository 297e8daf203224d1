import { type ReactNode, useState } from 'react';
import type { IssuedInvitation } from '../../../../src/contract/dashboard/team.ts';
import {
  Banner,
  Checkbox,
  CopyField,
  FormDialog,
  formatDate,
  ShownOnceDialog,
  UNSAVED_CHANGES,
} from '../../../ui/index.ts';
import { useMe, useProjects, useWorkspaceMutation } from '../../api/index.ts';
import { EmailField } from '../account/fields.tsx';
import { useSignInOptions } from '../account/ways-in.tsx';
import { type Rights, RightsFields, wantedRights } from './role-field.tsx';

export interface InviteDraft extends Rights {
  email: string;
}

/** The form, and then the link that it made. */
export function InviteDialog({ draft, onClose }: { draft: InviteDraft; onClose: () => void }): ReactNode {
  const { smtp } = useMe().instance;
  const [email, setEmail] = useState(draft.email);
  const projects = useProjects().data;
  // An earlier invitation may name a project that has been deleted since.
  const isLive = (projectId: string): boolean => projects?.some(({ id }) => id === projectId) ?? true;
  const [rights, setRights] = useState<Rights>({
    role: draft.role,
    projectIds: draft.projectIds?.filter(isLive) ?? null,
  });
  const [sendMail, setSendMail] = useState(smtp);
  const invite = useWorkspaceMutation((api) =>
    api.post<IssuedInvitation>('/invitations', { email, ...wantedRights(rights), sendMail }),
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
      <RightsFields value={rights} onChange={(change) => setRights({ ...rights, ...change })} />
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
  const { isAdministrator } = useMe().user;
  const needsAccount = useSignInOptions()?.signUp && !isAdministrator;
  const until = formatDate(invitation.expiresAt);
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
          hint={
            needsAccount
              ? `Shown only now. It works until ${until}, once they have an account. Only the mailed link makes one.`
              : `Shown only now. Whoever has it can join until ${until}.`
          }
        />
      </div>
    </ShownOnceDialog>
  );
}
