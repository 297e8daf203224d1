import type { Submission } from '../../../../../src/contract/intakes/inbox.ts';

/** Whom the owner asked, or the verified address, since a name is only what the visitor typed. */
export function senderOf({ request, submitterEmail, answers, id }: Submission): string {
  if (request) return request.name ?? request.email;
  return submitterEmail || answers.name || answers.reference || `Visitor ${id.slice(-8)}`;
}

export function receivedFiles({ files }: Submission): Submission['files'] {
  return files.filter(({ status }) => status === 'COMPLETED');
}
