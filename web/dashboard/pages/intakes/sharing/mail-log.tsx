import { Mail } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import type { MailKind, ShareLogEntry } from '../../../../../src/contract/intakes/sharing.ts';
import {
  Badge,
  Card,
  type Column,
  capitalize,
  DataTable,
  EmptyState,
  LoadMore,
  QueryBoundary,
  Select,
  Time,
} from '../../../../ui/index.ts';
import { useWorkspaceList } from '../../../api/index.ts';
import { REFRESH_MS } from '../use-intake.ts';

const KINDS: Record<MailKind, string> = {
  link: 'Link',
  reminder: 'Reminder',
  code: 'Code',
  notice: 'Notice',
  review: 'Rejection',
};
const FILTERS = [
  { value: '', label: 'All mail' },
  ...Object.entries(KINDS).map(([value, label]) => ({ value, label: `${label}s` })),
];
const TONES = { sent: 'success', failed: 'danger', skipped: 'warning' } as const;

const COLUMNS: Column<ShareLogEntry>[] = [
  {
    header: 'To',
    cell: ({ recipient, error }) => (
      <>
        <p className="font-medium">{recipient}</p>
        {error && <p className="text-[0.8125rem] text-muted">{error}</p>}
      </>
    ),
  },
  {
    header: 'Status',
    className: 'md:min-w-24',
    cell: ({ status }) => <Badge tone={TONES[status]}>{capitalize(status)}</Badge>,
  },
  { header: 'Kind', cell: ({ kind }) => KINDS[kind] },
  {
    header: 'Sent by',
    hideOnPhone: true,
    cell: ({ sender }) => sender ?? <span className="text-muted">Automatic</span>,
  },
  { header: 'When', cell: ({ timestamp }) => <Time value={timestamp} /> },
];

export function MailLog({ intake }: { intake: Intake }): ReactNode {
  const [kind, setKind] = useState('');
  const list = useWorkspaceList<ShareLogEntry>(
    `/intakes/${intake.id}/share-logs`,
    { kind },
    { refetchInterval: REFRESH_MS, keepPrevious: true },
  );
  return (
    <Card
      flush
      title="Mail"
      actions={<Select hideLabel label="Kind of mail" value={kind} options={FILTERS} onChange={setKind} />}
    >
      <QueryBoundary
        query={list}
        empty={
          <EmptyState icon={Mail} title={kind ? 'No mail of this kind' : 'No mail in the log'}>
            Links, reminders, codes and notices are listed here, with the cause if one was not sent. Mail to
            an erased visitor is taken out.
          </EmptyState>
        }
      >
        {(rows) => <DataTable label="Mail" rows={rows} rowKey={({ id }) => id} columns={COLUMNS} />}
      </QueryBoundary>
      <LoadMore query={list} />
    </Card>
  );
}
