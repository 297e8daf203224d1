import { FileSpreadsheet, X } from 'lucide-react';
import { type ReactNode, useDeferredValue, useMemo, useRef, useState } from 'react';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import type { Language } from '../../../../../src/contract/intakes/languages/index.ts';
import type { CreatedRequests } from '../../../../../src/contract/intakes/requests.ts';
import { MAX_REQUESTS, MAX_TEXT_LENGTH } from '../../../../../src/contract/intakes/rules.ts';
import {
  Banner,
  Button,
  Checkbox,
  FormDialog,
  formatCount,
  IconButton,
  plural,
  Select,
  TextArea,
  toast,
  UNSAVED_CHANGES,
  useAction,
} from '../../../../ui/index.ts';
import { useWorkspaceMutation } from '../../../api/index.ts';
import { NoMailBanner } from '../sharing/no-mail-banner.tsx';
import { ListPreview } from './import/list-preview.tsx';
import type { DateOrder } from './import/read-due.ts';
import { readListFile } from './import/read-file.ts';
import { readPeople } from './import/read-people.ts';
import { type Role, readTable, type Table } from './import/read-table.ts';
import { inCalls } from './request-actions.tsx';
import { DueField, dueBody, LanguageField } from './request-fields.tsx';

const DATE_ORDERS = [
  { value: '', label: 'Choose…' },
  { value: 'day_first', label: 'Day, month, year' },
  { value: 'month_first', label: 'Month, day, year' },
] as const;

interface ListSource {
  text: string;
  fileName?: string;
}

function SourceField({
  source,
  onChange,
}: {
  source: ListSource;
  onChange: (source: ListSource) => void;
}): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const load = useAction({
    mutationFn: readListFile,
    onSuccess: (text: string, file: File) => onChange({ text, fileName: file.name }),
  });
  if (source.fileName) {
    return (
      <div className="flex items-center gap-2.5 rounded-xl bg-sunken py-1.5 pr-1.5 pl-4">
        <FileSpreadsheet className="text-muted" aria-hidden="true" />
        <p className="min-w-0 flex-1 truncate font-medium">{source.fileName}</p>
        <IconButton icon={X} label="Remove the file" onClick={() => onChange({ text: '' })} />
      </div>
    );
  }
  return (
    <div className="space-y-2">
      <TextArea
        label="People"
        rows={4}
        spellCheck={false}
        autoCapitalize="none"
        placeholder={'Anna Weber <anna@example.com>\nben@example.com'}
        hint="Paste addresses, or rows of a spreadsheet with names, references, languages and due dates."
        error={load.error?.message}
        value={source.text}
        onChange={(text) => {
          load.reset();
          onChange({ text });
        }}
        onDrop={(event) => {
          const [file] = event.dataTransfer.files;
          if (!file) return;
          event.preventDefault();
          load.mutate(file);
        }}
      />
      <Button
        size="sm"
        icon={FileSpreadsheet}
        loading={load.isPending}
        onClick={() => picker.current?.click()}
      >
        Import a CSV file
      </Button>
      <input
        ref={picker}
        hidden
        type="file"
        accept=".csv,.tsv,.txt,text/csv"
        onChange={({ target }) => {
          if (target.files?.[0]) load.mutate(target.files[0]);
          target.value = '';
        }}
      />
    </div>
  );
}

function describeAsked(created: number, listed: number, isMailed: boolean): string {
  const made = isMailed
    ? `Mailing ${plural(created, 'person', 'people')}`
    : `Made ${plural(created, 'link')}`;
  if (created === listed) return made;
  return created === 0
    ? 'Everybody on the list has a link already'
    : `${made}. ${formatCount(listed - created)} had one already`;
}

function dueHint({ reminders }: Intake): string {
  return reminders.daysBefore.length + reminders.daysAfter.length > 0
    ? 'Reminders are counted from it.'
    : 'This intake sends no reminders by itself.';
}

interface AskDialogProps {
  intake: Intake;
  onAsked: () => void;
  onClose: () => void;
}

export function AskDialog({ intake, onAsked, onClose }: AskDialogProps): ReactNode {
  const isActive = intake.status === 'active';
  const [source, setSource] = useState<ListSource>({ text: '' });
  const [chosen, setChosen] = useState<Pick<Table, 'roles'>>();
  const [order, setOrder] = useState<DateOrder | ''>('');
  const [day, setDay] = useState('');
  const [language, setLanguage] = useState<Language | ''>('');
  const [message, setMessage] = useState('');
  const [send, setSend] = useState(isActive);

  const text = useDeferredValue(source.text);
  const table = useMemo(() => ({ ...readTable(text), ...chosen }), [text, chosen]);
  const read = useMemo(() => readPeople(table, order || undefined), [table, order]);
  const { people, ambiguousDate } = read;
  const isTooLong = people.length > MAX_REQUESTS;

  // A repeat after a failure is safe: whoever has a request keeps it, and is not mailed again.
  const ask = useWorkspaceMutation(
    async (api) => {
      const everybody = people.map((person) => ({
        ...person,
        language: person.language ?? (language || null),
      }));
      const replies = await inCalls(everybody, (recipients) =>
        api.post<CreatedRequests>(`/intakes/${intake.id}/requests`, {
          recipients,
          ...dueBody(day),
          message,
          send,
        }),
      );
      return replies.reduce((sum, { createdCount }) => sum + createdCount, 0);
    },
    {
      onSuccess(created) {
        toast.success(describeAsked(created, people.length, send));
        onAsked();
      },
    },
  );
  const count = people.length;
  return (
    <FormDialog
      size="lg"
      title="Ask people for files"
      description="Each person gets a link of their own, which reopens their work on any device."
      submitLabel={
        count === 0
          ? 'Ask people'
          : send
            ? `Mail ${plural(count, 'person', 'people')}`
            : `Make ${plural(count, 'link')}`
      }
      submitDisabled={count === 0 || isTooLong || text !== source.text}
      warning={source.text !== '' && ask.isIdle && UNSAVED_CHANGES}
      pending={ask.isPending}
      error={ask.error}
      onSubmit={() => ask.mutate()}
      onClose={onClose}
    >
      <SourceField
        source={source}
        onChange={(next) => {
          setSource(next);
          setChosen(undefined);
          setOrder('');
        }}
      />
      {table.rows.length > 0 && (
        <ListPreview table={table} read={read} onRoles={(roles: Role[]) => setChosen({ roles })} />
      )}
      {isTooLong && (
        <Banner tone="danger">
          An intake holds at most {formatCount(MAX_REQUESTS)} requests. Split the list.
        </Banner>
      )}
      {ambiguousDate && (
        <Select
          required
          label={`How is “${ambiguousDate}” written?`}
          options={DATE_ORDERS}
          value={order}
          onChange={setOrder}
        />
      )}
      <div className="grid gap-5 sm:grid-cols-2">
        <DueField
          hint={people.some(({ dueAt }) => dueAt) ? 'For those with none in the list.' : dueHint(intake)}
          value={day}
          onChange={setDay}
        />
        <LanguageField value={language} onChange={setLanguage} />
      </div>
      <TextArea
        optional
        label="Message"
        name="message"
        rows={2}
        maxLength={MAX_TEXT_LENGTH}
        value={message}
        onChange={setMessage}
      />
      <Checkbox
        label="Mail each person their link now"
        description={
          isActive
            ? 'Otherwise copy or export the links, and pass them on yourself.'
            : 'The intake is not active, so the links do not open yet. You can mail them later.'
        }
        disabled={!isActive}
        checked={send}
        onChange={setSend}
      />
      {intake.accessMode === 'one_time' && (
        <Banner tone="warning">
          This intake has a one-time link, so the first submission closes it for everybody.
        </Banner>
      )}
      {send && <NoMailBanner>Nobody will receive their link.</NoMailBanner>}
    </FormDialog>
  );
}
