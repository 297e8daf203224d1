import { type ReactNode, useId, useState } from 'react';
import { Button } from './button.tsx';
import { Form } from './form.tsx';
import { type LeaveWarning, useLeaveWarning } from './leave-warning.ts';
import { Modal, type ModalProps } from './modal.tsx';

const WIDTHS = {
  sm: 'max-w-md',
  md: 'max-w-lg',
  lg: 'max-w-2xl',
  xl: 'max-w-5xl',
};

type DialogProps = ModalProps & {
  /** `full` takes the whole window. */
  size?: keyof typeof WIDTHS | 'full';
  /** Asked before Escape, the corner button or leaving the page closes it. */
  warning?: LeaveWarning | false;
};

export function Dialog({ size = 'md', warning, onClose, ...props }: DialogProps): ReactNode {
  const [asking, setAsking] = useState(false);
  useLeaveWarning(warning);
  return (
    <>
      <Modal
        {...props}
        onClose={warning ? () => setAsking(true) : onClose}
        className={
          size === 'full'
            ? 'inset-0'
            : `inset-x-3 top-[6dvh] mx-auto max-h-[88dvh] rounded-2xl border ${WIDTHS[size]}`
        }
      />
      {asking && warning && (
        <LeaveQuestion warning={warning} onStay={() => setAsking(false)} onLeave={onClose} />
      )}
    </>
  );
}

export function LeaveQuestion(props: {
  warning: LeaveWarning;
  onStay: () => void;
  onLeave: () => void;
}): ReactNode {
  const { title, description, stay, leave } = props.warning;
  const footer = (
    <>
      <Button onClick={props.onStay}>{stay}</Button>
      <Button variant="danger" onClick={props.onLeave}>
        {leave}
      </Button>
    </>
  );
  return <Dialog size="sm" title={title} description={description} footer={footer} onClose={props.onStay} />;
}

export interface FormDialogProps extends Omit<DialogProps, 'footer'> {
  submitLabel: string;
  onSubmit: () => void;
  /** It cannot be closed meanwhile, since that would not stop the request. */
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
      <Button disabled={pending} onClick={dialog.onClose}>
        Cancel
      </Button>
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
    <Dialog persistent locked={pending} {...dialog} footer={footer}>
      <Form id={id} onSubmit={onSubmit} error={error}>
        {children}
      </Form>
    </Dialog>
  );
}
