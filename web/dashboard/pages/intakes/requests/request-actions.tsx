import { BellRing, CalendarClock, Link2Off, type LucideIcon, RefreshCw, Send, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import type { BulkAction, BulkResult, RequestAction } from '../../../../../src/contract/intakes/requests.ts';
import { MAX_REQUESTS_AT_ONCE } from '../../../../../src/contract/intakes/rules.ts';
import { Checkbox, ConfirmDialog, formatCount, MenuItem, toast } from '../../../../ui/index.ts';
import { useWorkspaceMutation } from '../../../api/index.ts';
import { DueField, dueBody } from './request-fields.tsx';

interface ActionWords {
  icon: LucideIcon;
  label: string;
  /** Each comes before the name or the number of people. */
  question: string;
  outcome: string;
  description: string;
  danger?: boolean;
}

export const ACTIONS: Record<RequestAction, ActionWords> = {
  remind: {
    icon: BellRing,
    label: 'Remind',
    question: 'Remind',
    outcome: 'Reminding',
    description:
      'The mail lists what is still owed. Whoever owes nothing, or has stopped reminders, is skipped.',
  },
  resend: {
    icon: Send,
    label: 'Mail the link',
    question: 'Mail the link to',
    outcome: 'Mailing the link to',
    description: 'It is the same link as before.',
  },
  set_due: {
    icon: CalendarClock,
    label: 'Set the due date',
    question: 'Set the due date of',
    outcome: 'Changed the due date of',
    description: 'Nobody is mailed about the change. Later reminders are counted from the new date.',
  },
  new_link: {
    icon: RefreshCw,
    label: 'Make a new link',
    question: 'Make a new link for',
    outcome: 'Made a new link for',
    description: 'The old link stops working at once. The new one leads to the same files.',
  },
  revoke: {
    icon: Link2Off,
    label: 'Revoke',
    question: 'Revoke the link of',
    outcome: 'Revoked the link of',
    description:
      'The link stops working at once, and reminders end. Files that have arrived stay in the inbox.',
    danger: true,
  },
  erase: {
    icon: Trash2,
    label: 'Erase',
    question: 'Erase the request to',
    outcome: 'Erased the request to',
    description:
      'This deletes the address, the link, and all files and answers that came through it. It cannot be undone.',
    danger: true,
  },
};

/** Runs `call` on as many items as the API takes at once, one call after another. */
export async function inCalls<Item, Result>(
  items: Item[],
  call: (some: Item[]) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let at = 0; at < items.length; at += MAX_REQUESTS_AT_ONCE)
    results.push(await call(items.slice(at, at + MAX_REQUESTS_AT_ONCE)));
  return results;
}

export interface Task {
  action: RequestAction;
  ids: string[];
  /** A name, or a number of people. */
  whom: string;
}

export function ActionItem({
  action,
  onSelect,
}: {
  action: RequestAction;
  onSelect: (action: RequestAction) => void;
}): ReactNode {
  const { icon, label, danger } = ACTIONS[action];
  return (
    <MenuItem icon={icon} danger={danger} onSelect={() => onSelect(action)}>
      {label}
    </MenuItem>
  );
}

function report({ action, ids, whom }: Task, skipped: BulkResult['skipped']): void {
  const done = ids.length - skipped.length;
  if (done > 0)
    toast.success(
      `${ACTIONS[action].outcome} ${skipped.length > 0 ? `${formatCount(done)} of ` : ''}${whom}`,
    );
  const reasons = skipped.map(({ reason }) => reason);
  for (const reason of new Set(reasons)) {
    const count = reasons.filter((other) => other === reason).length;
    toast.info(`Skipped ${ids.length === 1 ? whom : formatCount(count)}. ${reason}`);
  }
}

interface TaskDialogProps {
  intake: Intake;
  task: Task;
  onDone: () => void;
  onClose: () => void;
}

export function TaskDialog({ intake, task, onDone, onClose }: TaskDialogProps): ReactNode {
  const { action, ids, whom } = task;
  const { label, question, description, danger = false } = ACTIONS[action];
  const [day, setDay] = useState('');
  const [send, setSend] = useState(true);
  // A second try, after a lost connection, does not mail those again whose call went through.
  const [results] = useState(() => new Map<string | undefined, BulkResult>());
  const act = useWorkspaceMutation(
    async (api) => {
      const options: Omit<BulkAction, 'requestIds'> = {
        action,
        send,
        ...(action === 'set_due' && dueBody(day)),
      };
      await inCalls(ids, async (requestIds) => {
        if (!results.has(requestIds[0]))
          results.set(
            requestIds[0],
            await api.post(`/intakes/${intake.id}/requests/bulk`, { ...options, requestIds }),
          );
      });
      report(
        task,
        [...results.values()].flatMap(({ skipped }) => skipped),
      );
    },
    { onSuccess: onDone },
  );
  return (
    <ConfirmDialog
      title={`${question} ${whom}?`}
      description={description}
      confirmLabel={label}
      danger={danger}
      typeToConfirm={action === 'erase' && ids.length > 10 ? String(ids.length) : undefined}
      onConfirm={() => act.mutateAsync()}
      onClose={onClose}
    >
      {action === 'set_due' && <DueField hint="Leave it empty for none." value={day} onChange={setDay} />}
      {action === 'new_link' && <Checkbox label="Mail the new link" checked={send} onChange={setSend} />}
    </ConfirmDialog>
  );
}
