import { Link } from '@tanstack/react-router';
import { CirclePlay, Pencil, Send, UserPlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Intake } from '../../../../src/contract/intakes/intake.ts';
import { Button, buttonClass } from '../../../ui/index.ts';
import { IntakeMenu } from './intake-menu.tsx';
import { ShareDialog } from './sharing/share-dialog.tsx';
import { canActivate, useStatusChange } from './use-intake.ts';

export function IntakeActions({ intake, onAsk }: { intake: Intake; onAsk: () => void }): ReactNode {
  const [sharing, setSharing] = useState(false);
  const activate = useStatusChange(intake, 'activate');
  const share =
    intake.accessMode === 'personal'
      ? { icon: UserPlus, children: 'Ask people', onClick: onAsk }
      : { icon: Send, children: 'Share', onClick: () => setSharing(true) };
  // One button in one place, so that the focus stays on it when activating turns it into Share.
  const next = canActivate(intake)
    ? {
        icon: CirclePlay,
        children: 'Activate',
        loading: activate.isPending,
        onClick: () => activate.mutate(),
      }
    : intake.status === 'active' && share;
  return (
    <>
      <Link
        to="/w/$workspaceId/intakes/$intakeId/edit"
        params={{ workspaceId: intake.workspaceId, intakeId: intake.id }}
        className={buttonClass()}
      >
        <Pencil aria-hidden="true" /> Edit
      </Link>
      {next && <Button variant="primary" {...next} />}
      <IntakeMenu intake={intake} />
      {sharing && <ShareDialog intake={intake} kind="link" onClose={() => setSharing(false)} />}
    </>
  );
}
