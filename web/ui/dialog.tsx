import { type ReactNode, useId } from 'react';
import { Button } from './button.tsx';
import { Form } from './form.tsx';
import { Modal, type ModalProps } from './modal.tsx';

const WIDTHS = { sm: 'max-w-md', md: 'max-w-lg', lg: 'max-w-2xl', xl: 'max-w-5xl' };

type DialogProps = ModalProps & { size?: keyof typeof WIDTHS };

export function Dialog({ size = 'md', ...props }: DialogProps): ReactNode {
  return (
    <Modal
      {...props}
      className={`inset-x-3 top-[6dvh] mx-auto max-h-[88dvh] rounded-2xl border ${WIDTHS[size]}`}
    />
  );
}

export interface FormDialogProps extends Omit<DialogProps, 'footer'> {
  submitLabel: string;
  onSubmit: () => void;
  pending?: boolean;
  error?: unknown;
  danger?: boolean;
  submitDisabled?: boolean;
}

export function FormDialog(props: FormDialogProps): ReactNode {
  const { submitLabel, onSubmit, pending, error, danger, submitDisabled, children, ...dialog } = props;
  const id = useId();
  const footer = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button
        type="submit"
        form={id}
        variant={danger ? 'danger' : 'primary'}
        loading={pending}
        disabled={submitDisabled}
      >
        {submitLabel}
      </Button>
    </>
  );
  return (
    <Dialog persistent {...dialog} footer={footer}>
      <Form id={id} onSubmit={onSubmit} error={error}>
        {children}
      </Form>
    </Dialog>
  );
}
