import { BellRing, Users } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import type { Recipient } from '../../../../../src/contract/intakes/sharing.ts';
import {
  Button,
  Card,
  type Column,
  DataTable,
  EmptyState,
  IconButton,
  QueryBoundary,
  Time,
} from '../../../../ui/index.ts';
import { useWorkspace, useWorkspaceList } from '../../../api/index.ts';
import { ProgressBadge } from '../badges.tsx';
import { ShareDialog } from '../sharing/share-dialog.tsx';
import { REFRESH_MS } from '../use-intake.ts';

export function RecipientsCard({
  intake,
  onOpen,
}: {
  intake: Intake;
  onOpen: (submissionId: string) => void;
}): ReactNode {
  const { can } = useWorkspace();
  const [reminding, setReminding] = useState<string[]>();
  const list = useWorkspaceList<Recipient>(`/intakes/${intake.id}/recipients`, undefined, {
    refetchInterval: REFRESH_MS,
  });
  const all = list.data ?? [];
  const outstanding = all.filter(({ status }) => status !== 'submitted').map(({ email }) => email);
  const canRemind = can('intake:manage') && intake.status === 'active' && outstanding.length > 0;
  const columns: Column<Recipient>[] = [
    {
      header: 'Address',
      cell: ({ email, submissionId }) =>
        submissionId ? (
          <button
            type="button"
            className="text-left font-medium hover:underline"
            onClick={() => onOpen(submissionId)}
          >
            {email}
          </button>
        ) : (
          email
        ),
    },
    { header: 'Status', cell: ({ status }) => <ProgressBadge status={status} /> },
    { header: 'Last mailed', cell: ({ lastMailedAt }) => <Time value={lastMailedAt} /> },
    {
      header: 'Submitted',
      hideOnPhone: true,
      cell: ({ completedAt }) => <Time value={completedAt} fallback="Not yet" />,
    },
  ];
  const remindOne = ({ email }: Recipient): ReactNode =>
    outstanding.includes(email) && (
      <IconButton icon={BellRing} label={`Remind ${email}`} onClick={() => setReminding([email])} />
    );
  return (
    <Card
      flush
      title="Listed addresses"
      description={all.length > 0 && `${all.length - outstanding.length} of ${all.length} submitted`}
      actions={
        canRemind && (
          <Button icon={BellRing} onClick={() => setReminding(outstanding)}>
            Remind {outstanding.length} outstanding
          </Button>
        )
      }
    >
      <QueryBoundary
        query={list}
        empty={
          <EmptyState icon={Users} title="No addresses">
            Nobody can pass the gate until the intake lists at least one.
          </EmptyState>
        }
      >
        {(rows) => (
          <DataTable
            label="Listed addresses"
            rows={rows}
            rowKey={({ email }) => email}
            columns={columns}
            actions={canRemind ? remindOne : undefined}
          />
        )}
      </QueryBoundary>
      {reminding && (
        <ShareDialog intake={intake} kind="reminder" to={reminding} onClose={() => setReminding(undefined)} />
      )}
    </Card>
  );
}
