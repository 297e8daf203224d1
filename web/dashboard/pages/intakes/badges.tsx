import type { ReactNode } from 'react';
import type { IntakeStatus } from '../../../../src/contract/intakes/rules.ts';
import type { Recipient } from '../../../../src/contract/intakes/sharing.ts';
import { Badge, type BadgeTone, capitalize } from '../../../ui/index.ts';

const INTAKE_TONES: Record<IntakeStatus, BadgeTone> = {
  draft: 'neutral',
  active: 'success',
  disabled: 'neutral',
  completed: 'info',
  expired: 'warning',
};

export function IntakeBadge({ status }: { status: IntakeStatus }): ReactNode {
  return (
    <Badge dot tone={INTAKE_TONES[status]}>
      {capitalize(status)}
    </Badge>
  );
}

const PROGRESS: Record<Recipient['status'], [BadgeTone, string]> = {
  nothing_sent: ['neutral', 'No files yet'],
  not_submitted: ['warning', 'Not submitted'],
  submitted: ['success', 'Submitted'],
};

/** How far a submission, or a listed address, has come. */
export function ProgressBadge({ status }: { status: Recipient['status'] }): ReactNode {
  const [tone, text] = PROGRESS[status];
  return <Badge tone={tone}>{text}</Badge>;
}
