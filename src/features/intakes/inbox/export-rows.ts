import type { Submission } from '../../../contract/intakes/inbox.ts';
import { QUESTIONS, type ReviewStatus } from '../../../contract/intakes/rules.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { CsvRow } from '../../../platform/http/csv.ts';
import type { Services } from '../../../platform/services.ts';
import { hasRequests } from '../requests/links.ts';
import { inWords } from '../responses.ts';
import { allSubmissions } from './submissions.ts';

const HEADINGS = [
  'Submission',
  'Status',
  'Started',
  'Submitted',
  'Email',
  'Name',
  'Reference',
  'Note',
  'Files',
  'Bytes',
];

/** Last, and only for an intake with requests, so that the other columns keep their places. */
const REQUEST_HEADINGS = ['Request', 'Request email', 'Request name', 'Request reference'];
const REQUEST_MEMBERS = ['id', 'email', 'name', 'reference'] as const;

const REVIEW_HEADINGS = ['Review', 'Rejected files'];
const REVIEW_WORDS: Record<ReviewStatus, string> = {
  pending: 'Pending',
  changes_requested: 'Changes requested',
  approved: 'Approved',
};

function reviewCells({ reviewStatus, files }: Submission): CsvRow {
  const rejected = files
    .filter(({ decision }) => decision === 'rejected')
    .map(({ name, comment }) => (comment ? `${name}: ${comment}` : name));
  return [reviewStatus && REVIEW_WORDS[reviewStatus], rejected.join('\n')];
}

/** A row for each submission, with a column of file names for each field, and a column for each custom question. */
export async function* exportRows(services: Services, intake: IntakeRow): AsyncGenerator<CsvRow> {
  const fields = fromJson(intake.upload_fields);
  const hasRetired = fromJson(intake.retired_fields).length > 0;
  const questions = [
    ...fromJson(intake.custom_questions),
    ...fromJson(intake.retired_questions).map(({ key, label }) => ({ key, label: `${label} (removed)` })),
  ];
  const asksPeople = await hasRequests(services.db, intake.id);
  yield [
    ...HEADINGS,
    ...fields.map(({ label }) => label),
    ...(hasRetired ? ['Removed fields'] : []),
    ...questions.map(({ label }) => label),
    ...(intake.review ? REVIEW_HEADINGS : []),
    ...(asksPeople ? REQUEST_HEADINGS : []),
  ];
  for await (const submission of allSubmissions(services, intake)) {
    const files = submission.files.filter(({ status, isNew }) => status === 'COMPLETED' && !isNew);
    const responses = new Map(Object.entries(submission.responses));
    const columns = fields.map(({ id }) => files.filter(({ fieldId }) => fieldId === id));
    if (hasRetired) columns.push(files.filter(({ fieldId }) => !fields.some(({ id }) => id === fieldId)));
    // A personal link stands in for what its visitor was not asked.
    const asked = submission.request && { ...submission.request, note: null };
    yield [
      submission.id,
      submission.status === 'submitted' ? 'Submitted' : 'Not submitted',
      submission.createdAt,
      submission.completedAt,
      submission.submitterEmail ?? asked?.email ?? null,
      ...QUESTIONS.map((question) => submission.answers[question] ?? asked?.[question] ?? null),
      files.length,
      files.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0),
      ...columns.map((inField) => inField.map(({ name }) => name).join('\n')),
      ...questions.map(({ key }) => inWords(responses.get(key) ?? '')),
      ...(intake.review ? reviewCells(submission) : []),
      ...(asksPeople ? REQUEST_MEMBERS.map((member) => submission.request?.[member] ?? null) : []),
    ];
  }
}
