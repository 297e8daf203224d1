import { Copy, Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import type { IntakeRequest, RequestAction } from '../../../../../src/contract/intakes/requests.ts';
import {
  Badge,
  Checkbox,
  type Column,
  copyText,
  cx,
  DataTable,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  Time,
  toast,
} from '../../../../ui/index.ts';
import { useWorkspace } from '../../../api/index.ts';
import { ActionItem, type Task } from './request-actions.tsx';
import { formatDue } from './request-fields.tsx';
import { personOf, STATUSES } from './statuses.ts';

const NOTE = 'text-[0.8125rem] text-muted';

const MAIL_NAMES = { link: 'Link', reminder: 'Reminder', review: 'Rejection' };

function LastMail({ request: { lastMail, remindersStopped } }: { request: IntakeRequest }): ReactNode {
  const kind = lastMail && MAIL_NAMES[lastMail.kind];
  return (
    <div className="md:max-w-56">
      {lastMail === null && <span className="text-muted">Not mailed</span>}
      {lastMail?.status === 'sent' && (
        <>
          {kind}, <Time value={lastMail.timestamp} />
        </>
      )}
      {lastMail?.status === 'queued' && `${kind} ${lastMail.error ? 'will be tried again' : 'on its way'}`}
      {lastMail?.status === 'skipped' && `${kind} skipped`}
      {lastMail?.status === 'failed' && <span className="font-medium text-danger">{kind} failed</span>}
      {lastMail?.error && <p className={NOTE}>{lastMail.error}</p>}
      {remindersStopped && <p className={NOTE}>Has stopped reminders</p>}
    </div>
  );
}

function actionsFor({ status, remindersStopped }: IntakeRequest): RequestAction[] {
  if (status === 'revoked') return ['new_link', 'erase'];
  const mayRemind = status !== 'submitted' && status !== 'approved' && !remindersStopped;
  return [...(mayRemind ? (['remind'] as const) : []), 'resend', 'new_link', 'revoke', 'erase'];
}

function copyLink(request: IntakeRequest): void {
  copyText(request.url ?? '').then(
    () => toast.success(`Copied the link of ${personOf(request)}`),
    toast.error,
  );
}

interface RequestTableProps {
  rows: IntakeRequest[];
  selected: ReadonlySet<string>;
  onSelect: (ids: string[], isSelected: boolean) => void;
  onOpen: (submissionId: string) => void;
  onEdit: (request: IntakeRequest) => void;
  onTask: (task: Task) => void;
}

export function RequestTable({
  rows,
  selected,
  onSelect,
  onOpen,
  onEdit,
  onTask,
}: RequestTableProps): ReactNode {
  const canManage = useWorkspace().can('intake:manage');
  const open = ({ submissionId }: IntakeRequest): void => void (submissionId && onOpen(submissionId));
  const columns: Column<IntakeRequest>[] = [
    {
      header: 'Person',
      cell: (row) => (
        <>
          {row.submissionId ? (
            <button type="button" className="link text-left font-medium" onClick={() => open(row)}>
              <bdi>{personOf(row)}</bdi>
            </button>
          ) : (
            <bdi className="font-medium">{personOf(row)}</bdi>
          )}
          <p className={cx(NOTE, 'flex flex-wrap gap-x-3')}>
            {row.name && <span>{row.email}</span>}
            {row.reference && <bdi>{row.reference}</bdi>}
          </p>
        </>
      ),
    },
    {
      header: 'Status',
      cell: ({ status }) => <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>,
    },
    {
      header: 'Due',
      cell: ({ dueAt, overdue }) => (
        <span
          className={cx('whitespace-nowrap', overdue && 'font-medium text-danger', !dueAt && 'text-muted')}
        >
          {formatDue(dueAt) || 'None'}
          {overdue && <span className="text-[0.8125rem] max-md:ml-2 md:block">Overdue</span>}
        </span>
      ),
    },
    { header: 'Last mail', cell: (row) => <LastMail request={row} /> },
  ];
  const ticked = rows.filter(({ id }) => selected.has(id)).length;
  const leading = {
    header: (
      <Checkbox
        hideLabel
        label="Select all that are shown"
        checked={ticked === rows.length || (ticked > 0 && 'indeterminate')}
        onChange={(isOn) =>
          onSelect(
            rows.map(({ id }) => id),
            isOn,
          )
        }
      />
    ),
    cell: (row: IntakeRequest) => (
      <Checkbox
        hideLabel
        label={`Select ${personOf(row)}`}
        checked={selected.has(row.id)}
        onChange={(isOn) => onSelect([row.id], isOn)}
      />
    ),
  };
  const actions = (row: IntakeRequest): ReactNode => (
    <>
      {row.url && (
        <IconButton icon={Copy} label={`Copy the link of ${personOf(row)}`} onClick={() => copyLink(row)} />
      )}
      <Menu label={`Actions for ${personOf(row)}`}>
        <MenuItem icon={Pencil} onSelect={() => onEdit(row)}>
          Edit
        </MenuItem>
        <MenuSeparator />
        {actionsFor(row).map((action) => (
          <ActionItem
            key={action}
            action={action}
            onSelect={() => onTask({ action, ids: [row.id], whom: personOf(row) })}
          />
        ))}
      </Menu>
    </>
  );
  return (
    <DataTable
      label="Requests"
      rows={rows}
      rowKey={({ id }) => id}
      columns={columns}
      {...(canManage && { leading, actions })}
    />
  );
}
