import { CODE_MINUTES } from '../../../contract/intakes/rules.ts';
import { fromJson } from '../../../platform/database/codec.ts';
import type { IntakeRow, SubmissionRow } from '../../../platform/database/tables/intakes.ts';
import type { MailContent } from '../../../platform/mailer/compose-mail.ts';
import type { Services } from '../../../platform/services.ts';
import { linkTo } from '../intake-shapes.ts';

export type Message = Omit<MailContent, 'to'>;

export function codeMessage(intake: IntakeRow, code: string): Message {
  return {
    subject: `${code} is your code for ${intake.name}`,
    heading: 'Your code',
    paragraphs: ['Enter this code on the upload page to go on.'],
    code,
    footnote: `It works once, for ${CODE_MINUTES} minutes. If you did not ask for it, ignore this mail.`,
  };
}

const GATE_HINTS: Partial<Record<IntakeRow['access_mode'], string>> = {
  password: 'The page asks for a password, which the sender will give you.',
  email_verify: 'The page will mail a code to this address, to check that it is you.',
  one_time: 'The link works for one submission.',
};

export interface Invitation {
  kind: 'link' | 'reminder';
  sender: string;
  message?: string;
}

export function linkMessage(
  services: Services,
  intake: IntakeRow,
  { kind, sender, message }: Invitation,
): Message {
  const wanted = fromJson(intake.upload_fields).map(
    ({ label, required }) => `• ${label}${required ? '' : ' (optional)'}`,
  );
  const closes =
    intake.expires_at !== null &&
    `It closes on ${new Date(intake.expires_at).toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'short', timeZone: 'UTC' })} UTC.`;
  return {
    subject: `${kind === 'link' ? 'Please send your files' : 'Reminder'}: ${intake.name}`,
    heading: intake.name,
    paragraphs: [
      `${sender} ${kind === 'link' ? 'asks you for' : 'is still waiting for'} these files:`,
      wanted.join('\n'),
      ...(message ? [message] : []),
    ],
    button: { label: 'Send your files', url: linkTo(services, intake) },
    footnote: ['You need no account.', GATE_HINTS[intake.access_mode], closes].filter(Boolean).join(' '),
  };
}

export function noticeMessage(
  { settings }: Services,
  intake: IntakeRow,
  submission: SubmissionRow,
  fileCount: number,
): Message {
  const visitor = submission.email ?? fromJson(submission.answers).name ?? 'A visitor';
  return {
    subject: `New submission: ${intake.name}`,
    heading: 'New submission',
    paragraphs: [
      `${visitor} sent ${fileCount === 1 ? 'one file' : `${fileCount} files`} to "${intake.name}".`,
    ],
    button: {
      label: 'Open the inbox',
      url: `${settings.publicUrl}/w/${intake.workspace_id}/intakes/${intake.id}`,
    },
    footnote: "You can turn these notices off in the intake's settings.",
  };
}
