import type { ReactNode } from 'react';
import { languageName } from '../../../../../../src/contract/intakes/languages/index.ts';
import type { NewRecipient } from '../../../../../../src/contract/intakes/requests.ts';
import { Banner, type Column, DataTable, formatCount, plural, Select } from '../../../../../ui/index.ts';
import { formatDue } from '../request-fields.tsx';
import type { People } from './read-people.ts';
import type { Role, Table } from './read-table.ts';

const PEOPLE_SHOWN = 5;
const PROBLEMS_SHOWN = 100;
const COLUMNS_SHOWN = 200;

const ROLES: { value: Role; label: string }[] = [
  { value: 'email', label: 'Email' },
  { value: 'name', label: 'Name' },
  { value: 'first_name', label: 'First name' },
  { value: 'last_name', label: 'Last name' },
  { value: 'reference', label: 'Reference' },
  { value: 'language', label: 'Language' },
  { value: 'due', label: 'Due date' },
  { value: 'ignored', label: 'Not used' },
];

const COLUMNS: Column<NewRecipient>[] = [
  { header: 'Email', cell: ({ email }) => email },
  { header: 'Name', cell: ({ name }) => name },
  { header: 'Reference', cell: ({ reference }) => reference },
  { header: 'Language', cell: ({ language }) => language && languageName(language) },
  { header: 'Due', cell: ({ dueAt }) => formatDue(dueAt) },
];

interface ListPreviewProps {
  table: Table;
  read: People;
  onRoles: (roles: Role[]) => void;
}

function ColumnRoles({ table: { headings, roles, rows }, onRoles }: ListPreviewProps): ReactNode {
  const columns = roles
    .slice(0, COLUMNS_SHOWN)
    .map((role, at) => ({ role, at, example: rows.find(({ cells }) => cells[at])?.cells[at] }))
    .filter(({ example }) => example);
  if (columns.length < 2) return null;
  const unused = columns.filter(({ role }) => role === 'ignored').length;
  const assign = (at: number, role: Role): void =>
    onRoles(roles.map((other, index) => (index === at ? role : other === role ? 'ignored' : other)));
  return (
    <details className="border-t px-4 py-2.5 sm:px-5">
      <summary className="cursor-pointer text-muted">
        Choose what each column holds{unused > 0 && ` (${formatCount(unused)} not used)`}
      </summary>
      <div className="grid grid-cols-2 gap-3 py-3 wrap-anywhere sm:grid-cols-3">
        {columns.map(({ role, at, example }) => (
          <Select
            key={at}
            label={headings[at]?.slice(0, 40) || `Column ${at + 1}`}
            hint={example?.slice(0, 40)}
            options={ROLES}
            value={role}
            onChange={(chosen) => assign(at, chosen)}
          />
        ))}
      </div>
    </details>
  );
}

/** What was understood of a list, and what was not, before anybody is mailed. */
export function ListPreview(props: ListPreviewProps): ReactNode {
  const { people, problems, repeated, unknownLanguages, ambiguousDate } = props.read;
  const shown = people.slice(0, PEOPLE_SHOWN);
  const pastDue = people.filter(({ dueAt }) => dueAt && Date.parse(dueAt) < Date.now()).length;
  return (
    <>
      {problems.length > 0 && (
        <Banner tone="warning" title={`${plural(problems.length, 'entry is', 'entries are')} left out`}>
          <ul>
            {[...new Set(problems.slice(0, PROBLEMS_SHOWN))].map((problem) => (
              <li key={problem}>{problem}</li>
            ))}
          </ul>
          {problems.length > PROBLEMS_SHOWN && `And ${formatCount(problems.length - PROBLEMS_SHOWN)} more.`}
        </Banner>
      )}
      <section aria-label="People found" className="overflow-clip rounded-xl border">
        <p role="status" className="px-4 py-2.5 sm:px-5">
          <strong className="font-semibold">{plural(people.length, 'person', 'people')}</strong>
          <span className="text-muted">
            {people.length > shown.length && `, of whom the first ${shown.length} are shown`}
            {repeated > 0 && `. ${plural(repeated, 'repeated row is', 'repeated rows are')} left out`}
          </span>
        </p>
        {shown.length > 0 && (
          <div className="border-t text-[0.8125rem] md:[&_td]:py-1.5">
            <DataTable
              label="People found"
              rows={shown}
              rowKey={({ email, reference }) => `${email} ${reference}`}
              columns={COLUMNS.filter(({ cell }) => people.some(cell))}
            />
          </div>
        )}
        <ColumnRoles {...props} />
      </section>
      {unknownLanguages.length > 0 && (
        <Banner>
          There is no translation for “{unknownLanguages.slice(0, 5).join('”, “')}”. Those people get the
          language chosen below.
        </Banner>
      )}
      {pastDue > 0 && !ambiguousDate && (
        <Banner tone="warning">{plural(pastDue, 'due date has', 'due dates have')} passed already.</Banner>
      )}
    </>
  );
}
