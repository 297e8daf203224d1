import { wordsIn } from '../../../contract/intakes/languages/index.ts';
import { CODE_MINUTES } from '../../../contract/intakes/rules.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type {
  IntakeRequestRow,
  IntakeRow,
  SubmissionRow,
} from '../../../platform/database/tables/intakes.ts';
import type { MailContent } from '../../../platform/mailer/compose-mail.ts';
import type { Services } from '../../../platform/services.ts';
import { linkTo } from '../intake-shapes.ts';

export type Message = Omit<MailContent, 'to'>;

export async function codeMessage(intake: IntakeRow, code: string): Promise<Message> {
  const words = await wordsIn(intake.language);
  const { t } = words;
  return {
    writtenIn: words,
    subject: t('mail.codeSubject', { code, intake: intake.name }),
    heading: t('mail.codeHeading'),
    paragraphs: [t('mail.codeLead')],
    code,
    footnote: t('mail.codeNote', { minutes: CODE_MINUTES }),
  };
}

const GATE_HINTS: Partial<
  Record<IntakeRow['access_mode'], 'mail.password' | 'mail.emailGate' | 'mail.oneTime'>
> = {
  password: 'mail.password',
  email_verify: 'mail.emailGate',
  one_time: 'mail.oneTime',
};

export interface Invitation {
  kind: 'link' | 'reminder';
  sender: string;
  message?: string;
}

export async function linkMessage(
  services: Services,
  intake: IntakeRow,
  { kind, sender, message }: Invitation,
): Promise<Message> {
  const words = await wordsIn(intake.language);
  const { t } = words;
  const wanted = fromJson(intake.upload_fields).map(
    ({ label, required }) => `• ${required ? words.isolate(label) : t('mail.optional', { label })}`,
  );
  const gateHint = GATE_HINTS[intake.access_mode];
  const closes =
    intake.expires_at !== null && t('mail.closes', { date: words.momentInUtc(intake.expires_at) });
  return {
    writtenIn: words,
    subject: t(`mail.${kind}Subject`, { intake: intake.name }),
    heading: words.isolate(intake.name),
    paragraphs: [
      t(`mail.${kind}Lead`, { sender }),
      wanted.join('\n'),
      ...(message ? [words.isolate(message)] : []),
    ],
    button: { label: t('mail.button'), url: linkTo(services, intake) },
    footnote: [t('mail.noAccount'), gateHint && t(gateHint), closes].filter(Boolean).join(' '),
  };
}

/** For members, who read English as they do in the dashboard. */
export function noticeMessage(
  { settings }: Services,
  intake: IntakeRow,
  submission: SubmissionRow,
  fileCount: number,
  request?: IntakeRequestRow,
): Message {
  const visitor =
    request?.name ?? request?.email ?? submission.email ?? fromJson(submission.answers).name ?? 'A visitor';
  const isAgain = submission.times_sent > 1;
  const heading = isAgain ? 'Changed submission' : 'New submission';
  const files = fileCount === 1 ? 'one file' : `${fileCount} files`;
  return {
    subject: `${heading}: ${intake.name}`,
    heading,
    paragraphs: [
      `${visitor} sent ${isAgain ? 'the changes that were asked for' : files} to "${intake.name}".`,
    ],
    button: {
      label: 'Open the inbox',
      url: `${settings.publicUrl}/w/${intake.workspace_id}/intakes/${intake.id}`,
    },
    footnote: "You can turn these notices off in the intake's settings.",
  };
}
