import { type ReactNode, useState } from 'react';
import { parseAddressList } from '../../../../../src/contract/intakes/addresses.ts';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import { MAX_ALLOWED_EMAILS, MAX_TEXT_LENGTH } from '../../../../../src/contract/intakes/rules.ts';
import type { ShareResult } from '../../../../../src/contract/intakes/sharing.ts';
import { Checkbox, FormDialog, TextArea, UNSAVED_CHANGES } from '../../../../ui/index.ts';
import { useWorkspaceMutation } from '../../../api/index.ts';
import type { IntakeReply } from '../use-intake.ts';
import { mailInBatches } from './mail-in-batches.ts';
import { NoMailBanner } from './no-mail-banner.tsx';
import { countAddresses, LeftOut, ShareOutcome } from './share-outcome.tsx';

const KINDS = {
  link: { title: 'Share by email', route: 'share-link', verb: 'Send link' },
  reminder: { title: 'Send a reminder', route: 'remind', verb: 'Send reminder' },
};

interface ShareDialogProps {
  intake: Intake;
  kind: keyof typeof KINDS;
  /** By default, an email gate's listed addresses. */
  to?: string[];
  onClose: () => void;
}

export function ShareDialog({ intake, kind, to, onClose }: ShareDialogProps): ReactNode {
  const hasList = intake.accessMode === 'email_verify';
  const [offered] = useState((to ?? (hasList ? intake.allowedEmails : [])).join('\n'));
  const [pasted, setPasted] = useState(offered);
  const [message, setMessage] = useState('');
  const [admitting, setAdmitting] = useState(false);
  const [done, setDone] = useState(0);
  const { title, route, verb } = KINDS[kind];
  const { addresses, invalid } = parseAddressList(pasted);
  const unlisted = hasList ? addresses.filter((address) => !intake.allowedEmails.includes(address)) : [];
  const hasRoom = intake.allowedEmails.length + unlisted.length <= MAX_ALLOWED_EMAILS;
  const path = `/intakes/${intake.id}`;

  const send = useWorkspaceMutation(async (api) => {
    if (admitting && hasRoom && unlisted.length > 0) {
      const { allowedEmails } = (await api.get<IntakeReply>(path)).intake;
      await api.patch(path, { allowedEmails: [...allowedEmails, ...unlisted], expected: { allowedEmails } });
    }
    const mail = (emails: string[]): Promise<ShareResult> =>
      api.post(`${path}/${route}`, { emails, message: message.trim() || undefined });
    return mailInBatches(addresses, mail, setDone);
  });

  function retry(emails: string[]): void {
    setPasted(emails.join('\n'));
    send.reset();
  }

  if (send.data)
    return <ShareOutcome result={send.data} leftOut={invalid} onRetry={retry} onClose={onClose} />;
  return (
    <FormDialog
      title={title}
      description="Each person gets a mail of their own, with the link."
      submitLabel={send.isPending && done > 0 ? `Sending (${done} of ${addresses.length})` : verb}
      submitDisabled={addresses.length === 0}
      warning={(pasted !== offered || message !== '') && UNSAVED_CHANGES}
      pending={send.isPending}
      error={send.error}
      onSubmit={() => send.mutate()}
      onClose={onClose}
    >
      <NoMailBanner>Copy the link and send it yourself.</NoMailBanner>
      <TextArea
        label="Addresses"
        name="emails"
        rows={5}
        spellCheck={false}
        autoCapitalize="none"
        value={pasted}
        onChange={setPasted}
        hint={
          addresses.length > 0
            ? `${countAddresses(addresses)} found`
            : 'Type them, or paste from a spreadsheet or a mail program.'
        }
      />
      <LeftOut entries={invalid} />
      {unlisted.length > 0 && (
        <Checkbox
          label={`Add ${countAddresses(unlisted)} to the intake’s list`}
          description={
            hasRoom
              ? 'Only listed addresses can pass the gate, so others are skipped.'
              : `The list holds at most ${MAX_ALLOWED_EMAILS}, so these will be skipped.`
          }
          checked={admitting && hasRoom}
          disabled={!hasRoom}
          onChange={setAdmitting}
        />
      )}
      <TextArea
        optional
        label="Message"
        name="message"
        maxLength={MAX_TEXT_LENGTH}
        value={message}
        onChange={setMessage}
        hint={intake.accessMode === 'password' && 'The password is not in the mail. Pass it on another way.'}
      />
    </FormDialog>
  );
}
