import type { ReactNode } from 'react';
import {
  LANGUAGES,
  type Language,
  languageName,
} from '../../../../../src/contract/intakes/languages/index.ts';
import { formatDate, Select, TextField } from '../../../../ui/index.ts';
import { toLocalTime } from '../builder/draft.ts';
import { readDue } from './import/read-due.ts';

/** Mail gives the due date in the time zone of whoever set it. */
export function dueBody(day: string): { dueAt: string | null; timeZone: string | undefined } {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return {
    dueAt: readDue(day, undefined) ?? null,
    timeZone: timeZone === 'Etc/Unknown' ? undefined : timeZone,
  };
}

export function dayOf(dueAt: string | null): string {
  return dueAt ? toLocalTime(dueAt).slice(0, 10) : '';
}

export function formatDue(dueAt: string | null | undefined): string {
  return dueAt ? formatDate(dueAt) : '';
}

interface ControlProps<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

export function DueField(props: ControlProps<string> & { hint?: string }): ReactNode {
  return (
    <TextField
      optional
      type="date"
      label="Due date"
      name="dueAt"
      min="2000-01-01"
      max="9999-12-30"
      {...props}
    />
  );
}

const LANGUAGE_OPTIONS = [
  { value: '' as const, label: 'As set for the intake' },
  ...LANGUAGES.map((value) => ({ value, label: languageName(value) })),
];

export function LanguageField(props: ControlProps<Language | ''>): ReactNode {
  return <Select label="Language" name="language" options={LANGUAGE_OPTIONS} {...props} />;
}
