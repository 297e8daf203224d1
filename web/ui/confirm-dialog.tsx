import { type ReactNode, useState } from 'react';
import { FormDialog } from './dialog.tsx';
import { asItReads } from './format.ts';
import { TextField } from './text-field.tsx';
import { useAction } from './use-action.ts';

interface ConfirmDialogProps {
  title: string;
  description: ReactNode;
  confirmLabel: string;
  /** The dialog waits for it, shows its error, and closes when it succeeds. */
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
  /** Text to type first, for what destroys a lot. */
  typeToConfirm?: string;
  danger?: boolean;
  children?: ReactNode;
}

/** Open while it is rendered. */
export function ConfirmDialog(props: ConfirmDialogProps): ReactNode {
  const { confirmLabel, onConfirm, typeToConfirm, danger = true, children, ...dialog } = props;
  const [typed, setTyped] = useState('');
  const action = useAction({ mutationFn: () => onConfirm(), onSuccess: () => dialog.onClose() });
  return (
    <FormDialog
      {...dialog}
      size="sm"
      danger={danger}
      submitLabel={confirmLabel}
      submitDisabled={typeToConfirm !== undefined && asItReads(typed) !== asItReads(typeToConfirm)}
      pending={action.isPending}
      error={action.error}
      onSubmit={() => action.mutate()}
    >
      {children}
      {typeToConfirm !== undefined && (
        <TextField
          label={`Type “${typeToConfirm}” to confirm`}
          value={typed}
          onChange={setTyped}
          autoComplete="off"
        />
      )}
    </FormDialog>
  );
}
