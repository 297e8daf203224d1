import { type ReactNode, useState } from 'react';
import type { AuditFilterValues } from '../../../../src/contract/dashboard/audit.ts';
import { capitalize, type Option, Select, TextField } from '../../../ui/index.ts';
import { useWorkspaceQuery } from '../../api/index.ts';

/** As in the page's address: `from` and `to` are days in the reader's time zone, both included. */
export type AuditSearch = Partial<Record<'action' | 'actor' | 'actorId' | 'from' | 'to', string>>;

/** `api_key.created` reads "API key created". */
export function actionLabel(action: string): string {
  return capitalize(action.replace(/[._]/g, ' ').replace(/\bapi\b/, 'API'));
}

/** Undefined for what is not a day, such as a year that is still being typed. */
export function startOfDay(day: string | undefined, daysLater = 0): string | undefined {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return start.getFullYear() >= 1970 && start.getFullYear() < 9999 ? start.toISOString() : undefined;
}

function optionsOf(
  all: string,
  known: string[] = [],
  chosen = '',
  label = (value: string) => value,
): Option<string>[] {
  return [...new Set(['', ...known, chosen])].map((value) => ({ value, label: value ? label(value) : all }));
}

/** The address follows a moment after each key, and an older value from there would wipe a half-typed date. */
function DayFilter({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (day: string) => void;
}): ReactNode {
  const [typed, setTyped] = useState<string>();
  return (
    <TextField
      label={label}
      type="date"
      max="9998-12-31"
      value={typed ?? value}
      onChange={(day) => {
        setTyped(day);
        onChange(day);
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}

export function AuditFilters({
  search,
  onChange,
}: {
  search: AuditSearch;
  onChange: (change: AuditSearch) => void;
}): ReactNode {
  const { data } = useWorkspaceQuery<AuditFilterValues>('/audit-log/filters');
  const { action = '', actor = '', from = '', to = '' } = search;
  return (
    <div className="mb-4 grid grid-cols-2 gap-3 md:grid-cols-[1fr_1fr_10rem_10rem]">
      <Select
        label="Event"
        options={optionsOf('All events', data?.actions, action, actionLabel)}
        value={action}
        onChange={(value) => onChange({ action: value })}
      />
      <Select
        label="Person"
        options={optionsOf('Everybody', data?.actors, actor)}
        value={actor}
        onChange={(value) => onChange({ actor: value })}
      />
      <DayFilter label="From" value={from} onChange={(value) => onChange({ from: value })} />
      <DayFilter label="To" value={to} onChange={(value) => onChange({ to: value })} />
    </div>
  );
}
