import type { ReactNode } from 'react';
import { MAX_REMINDER_DAYS, MAX_REMINDERS } from '../../../../../src/contract/intakes/rules.ts';
import { Card, ListInput, Switch, TextField } from '../../../../ui/index.ts';
import type { SectionProps } from './draft.ts';

function splitDays(text: string): string[] {
  return text
    .replace(/\b(?:days?|and)\b/gi, ' ')
    .split(/[\s,;]+/)
    .filter(Boolean);
}

function readDays(item: string): { value: string } | { problem: string } {
  return /^\d+$/.test(item) && Number(item) <= MAX_REMINDER_DAYS
    ? { value: String(Number(item)) }
    : { problem: `“${item}” is not a number of days from 0 to ${MAX_REMINDER_DAYS}.` };
}

export function RemindersCard({ draft, change }: SectionProps): ReactNode {
  const list = (label: string, member: 'daysBefore' | 'daysAfter'): ReactNode => (
    <ListInput
      label={label}
      name={`reminders.${member}`}
      placeholder="None"
      hint={`Up to ${MAX_REMINDERS} numbers, such as 1 and 7.`}
      split={splitDays}
      parse={readDays}
      value={draft[member]}
      onChange={(days) => change({ [member]: days })}
    />
  );
  const hasDays = draft.daysBefore.length + draft.daysAfter.length > 0;
  return (
    <Card title="Reminders and replies">
      <div className="space-y-5">
        <Switch
          label="Send reminders"
          description="To people with a personal link and a due date, while they still owe something."
          checked={draft.reminds}
          onChange={(reminds) =>
            change({ reminds, ...(reminds && !hasDays && { daysBefore: ['3'], daysAfter: ['1', '7'] }) })
          }
        />
        {draft.reminds && (
          <div className="grid gap-5 sm:grid-cols-2">
            {list('Days before the due date', 'daysBefore')}
            {list('Days after it', 'daysAfter')}
          </div>
        )}
        <TextField
          optional
          label="Replies go to"
          name="replyTo"
          inputMode="email"
          autoCapitalize="none"
          placeholder="office@example.com"
          hint="For all mail that visitors get. Without it, replies go to the server’s sending address."
          value={draft.replyTo}
          onChange={(replyTo) => change({ replyTo })}
        />
      </div>
    </Card>
  );
}
