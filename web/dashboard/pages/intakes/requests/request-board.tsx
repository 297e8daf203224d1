import { keepPreviousData } from '@tanstack/react-query';
import { BellRing, SearchX, Sheet, UserPlus, Users, X } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import type {
  IntakeRequest,
  RequestAction,
  RequestCounts,
  RequestFilter,
} from '../../../../../src/contract/intakes/requests.ts';
import type { Page } from '../../../../../src/contract/schemas/common.ts';
import {
  Button,
  Card,
  cx,
  EmptyState,
  formatCount,
  IconButton,
  LoadMore,
  Menu,
  plural,
  QueryBoundary,
  SearchField,
  toast,
  useAction,
} from '../../../../ui/index.ts';
import { useWorkspace, useWorkspaceList, useWorkspaceQuery } from '../../../api/index.ts';
import { DownloadLink } from '../../../shell/download-link.tsx';
import { REFRESH_MS } from '../use-intake.ts';
import { EditDialog } from './edit-dialog.tsx';
import { ActionItem, type Task, TaskDialog } from './request-actions.tsx';
import { RequestTable } from './request-table.tsx';
import { FILTERS, STATUSES } from './statuses.ts';

const TYPING_PAUSE_MS = 250;
const MORE_ACTIONS = ['resend', 'set_due', 'new_link', 'revoke', 'erase'] as const;
/** The others show only while somebody has that status. */
const ALWAYS_SHOWN: RequestFilter[] = ['not_opened', 'in_progress', 'submitted', 'overdue'];

export interface BoardView {
  filter?: string;
  q?: string;
}

interface FilterChipsProps {
  counted: RequestCounts;
  status: RequestFilter | undefined;
  onChange: (status: RequestFilter | undefined) => void;
}

function FilterChips({ counted: { total, counts }, status, onChange }: FilterChipsProps): ReactNode {
  const shown = FILTERS.filter(
    (filter) => counts[filter] > 0 || filter === status || ALWAYS_SHOWN.includes(filter),
  );
  return (
    <fieldset aria-label="Status" className="flex flex-wrap gap-1.5 border-b px-4 py-3 sm:px-5">
      {[undefined, ...shown].map((filter) => {
        const count = filter ? counts[filter] : total;
        const isUrgent = filter && STATUSES[filter].tone === 'danger' && count > 0;
        return (
          <button
            key={filter ?? 'all'}
            type="button"
            aria-pressed={filter === status}
            className="h-8 rounded-full border border-line-strong px-3 text-[0.8125rem] text-muted hover:bg-sunken aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:text-accent pointer-coarse:h-10"
            onClick={() => onChange(filter)}
          >
            {filter ? STATUSES[filter].label : 'All'}{' '}
            <span className={cx('ml-0.5 font-semibold tabular-nums', isUrgent ? 'text-danger' : 'text-ink')}>
              {formatCount(count)}
            </span>
          </button>
        );
      })}
    </fieldset>
  );
}

function BoardSearch({ q, onSearch }: { q: string; onSearch: (q: string) => void }): ReactNode {
  const [typed, setTyped] = useState(q);
  const [shown, setShown] = useState(q);
  if (q !== shown) {
    // The address may change without any typing here.
    setShown(q);
    if (q === '') setTyped('');
  }
  const search = useEffectEvent((words: string) => words !== q && onSearch(words));
  useEffect(() => {
    const timer = setTimeout(() => search(typed.trim().slice(0, 200)), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return <SearchField label="Search people" className="min-w-40 flex-1" value={typed} onChange={setTyped} />;
}

interface RequestBoardProps {
  intake: Intake;
  view: BoardView;
  onView: (changes: BoardView) => void;
  onOpen: (submissionId: string) => void;
  onAsk: () => void;
}

export function RequestBoard({
  intake,
  view: { filter, q = '' },
  onView,
  onOpen,
  onAsk,
}: RequestBoardProps): ReactNode {
  const { api, can } = useWorkspace();
  const path = `/intakes/${intake.id}/requests`;
  const status = FILTERS.find((known) => known === filter);
  const list = useWorkspaceList<IntakeRequest>(
    path,
    { status, q },
    { refetchInterval: REFRESH_MS, keepPrevious: true },
  );
  const counted = useWorkspaceQuery<RequestCounts>(
    `${path}/counts`,
    { q },
    { refetchInterval: REFRESH_MS, placeholderData: keepPreviousData },
  );
  const [task, setTask] = useState<Task>();
  const [edited, setEdited] = useState<IntakeRequest>();

  // A selection belongs to its filter, so that no action reaches people who are out of sight.
  const viewKey = `${status} ${q}`;
  const [selection, setSelection] = useState({ viewKey, ids: new Set<string>() });
  const selected = selection.viewKey === viewKey ? selection.ids : new Set<string>();
  const select = (ids: Iterable<string>): void => setSelection({ viewKey, ids: new Set(ids) });
  const selectAll = useAction({
    async mutationFn() {
      const ids: string[] = [];
      for (let cursor: string | null = ''; cursor !== null; ) {
        const page: Page<IntakeRequest> = await api.get(path, { status, q, cursor, limit: 200 });
        ids.push(...page.items.map(({ id }) => id));
        cursor = page.nextCursor;
      }
      select(ids);
    },
    onError: toast.error,
  });
  const start = (action: RequestAction): void =>
    setTask({ action, ids: [...selected], whom: plural(selected.size, 'person', 'people') });

  const matching = (status ? counted.data?.counts[status] : counted.data?.total) ?? 0;
  const isNarrowed = status !== undefined || q !== '';
  const hasAny = isNarrowed || Boolean(list.data?.length) || list.isPlaceholderData;
  const askButton = can('intake:manage') && (
    <Button icon={UserPlus} onClick={onAsk}>
      Ask people
    </Button>
  );
  const tools = (
    <>
      <BoardSearch q={q} onSearch={(words) => onView({ q: words || undefined })} />
      <DownloadLink
        icon={Sheet}
        href={api.url(`${path}/export`, { status, q })}
        check={() => api.get(`${path}/counts`)}
      >
        Export CSV
      </DownloadLink>
      {intake.accessMode !== 'personal' && askButton}
    </>
  );
  const empty = isNarrowed ? (
    <EmptyState icon={SearchX} title="Nobody matches">
      Try another status, or fewer words.
    </EmptyState>
  ) : (
    <EmptyState icon={Users} title="Nobody has been asked yet" action={askButton}>
      Give each person a link of their own, and see here who has sent what.
    </EmptyState>
  );
  return (
    <Card flush title="Requests" actions={hasAny && tools}>
      {hasAny && counted.data && (
        <FilterChips counted={counted.data} status={status} onChange={(next) => onView({ filter: next })} />
      )}
      <QueryBoundary query={list} empty={empty}>
        {(rows) => (
          <div inert={list.isPlaceholderData}>
            <RequestTable
              rows={rows}
              selected={selected}
              onSelect={(ids, isOn) =>
                select(isOn ? [...selected, ...ids] : [...selected].filter((id) => !ids.includes(id)))
              }
              onOpen={onOpen}
              onEdit={setEdited}
              onTask={setTask}
            />
          </div>
        )}
      </QueryBoundary>
      <LoadMore query={list} />
      {selected.size > 0 && (
        <section
          aria-label="Selection"
          className="sticky bottom-0 z-10 flex flex-wrap items-center gap-2 border-t bg-surface px-2.5 py-2 shadow-float"
        >
          <div className="flex flex-1 items-center gap-1.5">
            <IconButton icon={X} label="Clear the selection" onClick={() => select([])} />
            <p role="status" className="font-medium whitespace-nowrap">
              {formatCount(selected.size)} selected
            </p>
            {selected.size < matching && (
              <Button
                size="sm"
                variant="ghost"
                className="text-accent!"
                loading={selectAll.isPending}
                onClick={() => selectAll.mutate()}
              >
                Select all {formatCount(matching)}
              </Button>
            )}
          </div>
          <Button size="sm" icon={BellRing} onClick={() => start('remind')}>
            <span className="max-sm:sr-only">Remind</span>
          </Button>
          <Menu label="More for the selection">
            {MORE_ACTIONS.map((action) => (
              <ActionItem key={action} action={action} onSelect={start} />
            ))}
          </Menu>
        </section>
      )}
      {task && (
        <TaskDialog
          intake={intake}
          task={task}
          onDone={() => {
            const done = new Set(task.ids);
            select([...selected].filter((id) => !done.has(id)));
          }}
          onClose={() => setTask(undefined)}
        />
      )}
      {edited && <EditDialog intake={intake} request={edited} onClose={() => setEdited(undefined)} />}
    </Card>
  );
}
