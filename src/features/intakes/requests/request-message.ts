import { wordsIn } from '../../../contract/intakes/languages/index.ts';
import type { Words } from '../../../contract/intakes/languages/words.ts';
import { owedBy } from '../../../contract/intakes/owed.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import type { Message } from '../mail/messages.ts';
import { filesOfSubmission } from '../submission-files.ts';
import type { BoardRow } from './board.ts';
import { linkOf, stopLinkOf, submissionOf } from './links.ts';

function wantedLines(words: Words, intake: IntakeRow): string[] {
  return fromJson(intake.upload_fields).map(({ label, required, minFiles }) => {
    if (!required) return words.t('mail.optional', { label });
    return minFiles > 1 ? words.t('request.files', { label, count: minFiles }) : words.isolate(label);
  });
}

/** Empty for somebody who has added everything and has only to send it. */
async function owedLines(
  { db, clock }: Services,
  words: Words,
  intake: IntakeRow,
  request: BoardRow,
): Promise<string[]> {
  const submission = await submissionOf(db, request);
  const files = submission ? await filesOfSubmission(db, intake, submission, clock.now()) : [];
  const lines = owedBy(fromJson(intake.upload_fields), files).flatMap(({ field, missing, rejected }) => {
    const { label } = field;
    const replacements = rejected.map(({ name, comment }) => {
      const line = words.t('request.replace', { label, name });
      return comment ? `${line} – ${words.isolate(comment.replace(/\s+/g, ' '))}` : line;
    });
    const count = missing - rejected.length;
    if (count <= 0) return replacements;
    return [
      ...replacements,
      field.minFiles > 1 ? words.t('request.missing', { label, count }) : words.isolate(label),
    ];
  });
  const hasFile = files.some(({ status }) => status === 'COMPLETED');
  return lines.length > 0 || hasFile ? lines : wantedLines(words, intake);
}

export async function requestMessage(
  services: Services,
  intake: IntakeRow,
  request: BoardRow,
  isReminder: boolean,
): Promise<Message & { unsubscribeUrl?: string }> {
  const words = await wordsIn(request.language ?? intake.language);
  const { t } = words;
  const { name, reference, message, due_at: dueAt, status } = request;
  const kind = isReminder ? 'reminder' : 'link';
  const sender = intake.reply_to ?? request.sender;
  const lines = isReminder ? await owedLines(services, words, intake, request) : wantedLines(words, intake);
  const isLate = dueAt !== null && dueAt <= services.clock.now();
  const hasSent = status === 'submitted' || status === 'approved';
  const stopUrl = isReminder ? stopLinkOf(services, intake, request) : undefined;
  const paragraphs = [
    name && t('request.hello', { name }),
    ...(lines.length > 0
      ? [t(`mail.${kind}Lead`, { sender }), lines.map((line) => `• ${line}`).join('\n')]
      : [t('request.onlySend', { sender })]),
    !isReminder && message && words.isolate(message),
    dueAt !== null &&
      !hasSent &&
      t(isLate ? 'request.wasDue' : 'request.due', { date: words.deadline(dueAt, request.time_zone) }),
    reference && t('request.reference', { reference }),
  ];
  const notes = [
    t('mail.noAccount'),
    t('request.yours'),
    intake.access_mode === 'password' && t('mail.password'),
  ];
  return {
    writtenIn: words,
    subject: t(`mail.${kind}Subject`, { intake: intake.name }),
    heading: words.isolate(intake.name),
    paragraphs: paragraphs.filter((text): text is string => Boolean(text)),
    button: { label: t('mail.button'), url: linkOf(services, intake, request) },
    footnote: notes.filter(Boolean).join(' '),
    footLink: stopUrl ? { label: t('reminders.stop'), url: stopUrl } : undefined,
    unsubscribeUrl: stopUrl,
  };
}
