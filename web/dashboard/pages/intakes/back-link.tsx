import { Link } from '@tanstack/react-router';
import { ArrowLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Intake } from '../../../../src/contract/intakes/intake.ts';
import { BACK_LINK_CLASS } from '../../../ui/index.ts';
import { useWorkspace } from '../../api/index.ts';

/** To the intake if one is given, and otherwise to the list. */
export function BackLink({ intake }: { intake?: Intake }): ReactNode {
  const { id: workspaceId } = useWorkspace();
  const look = { activeOptions: { exact: true }, className: `${BACK_LINK_CLASS} wrap-anywhere` };
  return intake ? (
    <Link to="/w/$workspaceId/intakes/$intakeId" params={{ workspaceId, intakeId: intake.id }} {...look}>
      <ArrowLeft aria-hidden="true" /> {intake.name}
    </Link>
  ) : (
    <Link to="/w/$workspaceId/intakes" params={{ workspaceId }} {...look}>
      <ArrowLeft aria-hidden="true" /> Intakes
    </Link>
  );
}
