import { UserPlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, PageHeader } from '../../../ui/index.ts';
import { useWorkspace } from '../../api/index.ts';
import { NameCard } from '../account/name-card.tsx';
import { DeleteWorkspaceCard } from './delete-workspace-card.tsx';
import { InvitationsCard } from './invitations-card.tsx';
import { InviteDialog, type InviteDraft } from './invite-dialog.tsx';
import { MembersCard } from './members-card.tsx';
import { SecondFactorCard } from './second-factor-card.tsx';

export function TeamPage(): ReactNode {
  const { name, can, api } = useWorkspace();
  const [draft, setDraft] = useState<InviteDraft | null>(null);
  const inviteButton = (
    <Button
      variant="primary"
      icon={UserPlus}
      onClick={() => setDraft({ email: '', role: 'member', projectIds: null })}
    >
      Invite
    </Button>
  );
  return (
    <>
      <PageHeader
        title="Team"
        description="Who can open this workspace, and what each of them may do."
        actions={can('member:manage') && inviteButton}
      />
      <div className="space-y-6">
        <MembersCard />
        {can('member:manage') && <InvitationsCard onInviteAgain={setDraft} />}
        {can('member:manage') && <SecondFactorCard />}
        {can('workspace:manage') && (
          <NameCard
            title="Workspace"
            description="Its name shows in the sidebar and in invitations."
            label="Workspace name"
            current={name}
            save={(change) => api.patch('', change)}
          />
        )}
        {can('workspace:manage') && <DeleteWorkspaceCard />}
      </div>
      {draft && <InviteDialog draft={draft} onClose={() => setDraft(null)} />}
    </>
  );
}
