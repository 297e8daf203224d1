import type { Submission } from '../../../../../src/contract/intakes/inbox.ts';

/** The verified address if there is one, since a name is only what the visitor typed. */
export function senderOf({ submitterEmail, answers, id }: Submission): string {
  return submitterEmail || answers.name || answers.reference || `Visitor ${id.slice(-8)}`;
}

export function receivedFiles({ files }: Submission): Submission['files'] {
  return files.filter(({ status }) => status === 'COMPLETED');
}
