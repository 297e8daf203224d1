import { type ReactNode, useState } from 'react';
import { isKnown, lastExtension } from '../../../../../src/contract/file-types.ts';
import { FormDialog, TextField } from '../../../../ui/index.ts';
import { type Api, useWorkspaceMutation } from '../../../api/index.ts';

interface NameDialogProps {
  title: string;
  submitLabel: string;
  name?: string;
  /** The member of the request that the name goes into. */
  field?: string;
  keepsExtension?: boolean;
  save: (api: Api, name: string) => Promise<unknown>;
  onClose: () => void;
}

export function NameDialog({
  name = '',
  field = 'name',
  keepsExtension,
  save,
  ...dialog
}: NameDialogProps): ReactNode {
  const [typed, setTyped] = useState(name);
  const change = useWorkspaceMutation(save, { onSuccess: dialog.onClose });
  const suffix = keepsExtension && lastExtension(name) ? name.slice(name.lastIndexOf('.')) : '';
  const wanted = typed.trim();
  // Another known extension is left for the server to explain; any other name gets the file's own.
  const ending = lastExtension(wanted);
  const whole = isKnown(ending) || ending === lastExtension(name) ? wanted : wanted + suffix;
  return (
    <FormDialog
      {...dialog}
      size="sm"
      submitDisabled={wanted === ''}
      pending={change.isPending}
      error={change.error}
      onSubmit={() => change.mutate(whole)}
    >
      <TextField
        label="Name"
        name={field}
        required
        autoComplete="off"
        hint={suffix && `It stays a ${suffix} file, and its links keep working.`}
        value={typed}
        onChange={setTyped}
        onFocus={({ target }) => {
          // After the dialog's own selection of the whole text.
          if (typed === name) queueMicrotask(() => target.setSelectionRange(0, name.length - suffix.length));
        }}
      />
    </FormDialog>
  );
}
