import { type ReactNode, useState } from 'react';
import { normalizeAddress } from '../../../../../src/contract/intakes/addresses.ts';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import type { Language } from '../../../../../src/contract/intakes/languages/index.ts';
import type { IntakeRequest } from '../../../../../src/contract/intakes/requests.ts';
import { MAX_PERSON_TEXT } from '../../../../../src/contract/intakes/rules.ts';
import { Checkbox, FormDialog, TextField } from '../../../../ui/index.ts';
import { useWorkspaceMutation } from '../../../api/index.ts';
import { DueField, dayOf, dueBody, LanguageField } from './request-fields.tsx';

interface EditDialogProps {
  intake: Intake;
  request: IntakeRequest;
  onClose: () => void;
}

export function EditDialog({ intake, request, onClose }: EditDialogProps): ReactNode {
  const [email, setEmail] = useState(request.email);
  const [name, setName] = useState(request.name ?? '');
  const [reference, setReference] = useState(request.reference ?? '');
  const [language, setLanguage] = useState((request.language ?? '') as Language | '');
  const [day, setDay] = useState(dayOf(request.dueAt));
  const [send, setSend] = useState(true);
  const hasFiles = request.submissionId !== null;
  const mayMail =
    normalizeAddress(email) !== request.email && intake.status === 'active' && request.status !== 'revoked';

  const save = useWorkspaceMutation(
    async (api) => {
      const path = `/intakes/${intake.id}/requests/${request.id}`;
      const typed = { email, name: name || null, reference: reference || null, language: language || null };
      // Only what was edited, so that a colleague's change is not undone.
      const edited = Object.entries(typed).filter(
        ([member, value]) => value !== request[member as keyof typeof typed],
      );
      await api.patch(path, {
        ...Object.fromEntries(edited),
        ...(day !== dayOf(request.dueAt) && dueBody(day)),
      });
      if (mayMail && send) await api.post(`${path}/resend`);
    },
    { success: 'Request saved', onSuccess: onClose },
  );
  return (
    <FormDialog
      title="Edit the request"
      submitLabel="Save"
      pending={save.isPending}
      error={save.error}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <TextField
        required
        label="Email"
        name="email"
        inputMode="email"
        disabled={hasFiles}
        hint={
          hasFiles
            ? 'It cannot change, since files have come through its link.'
            : 'Another address gets a new link, and the old one stops working.'
        }
        value={email}
        onChange={setEmail}
      />
      {mayMail && <Checkbox label="Mail the new link" checked={send} onChange={setSend} />}
      <div className="grid gap-5 sm:grid-cols-2">
        <TextField
          optional
          label="Name"
          name="name"
          maxLength={MAX_PERSON_TEXT}
          value={name}
          onChange={setName}
        />
        <TextField
          optional
          label="Reference"
          name="reference"
          maxLength={MAX_PERSON_TEXT}
          value={reference}
          onChange={setReference}
        />
        <DueField value={day} onChange={setDay} />
        <LanguageField value={language} onChange={setLanguage} />
      </div>
    </FormDialog>
  );
}
