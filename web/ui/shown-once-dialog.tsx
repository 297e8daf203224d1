import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { Dialog } from './dialog.tsx';
import type { LeaveWarning } from './leave-warning.ts';
import type { ModalProps } from './modal.tsx';

/** Also for while the secret is on its way. */
export const SHOWN_ONCE: LeaveWarning = {
  title: 'Have you copied it?',
  description: 'It is shown only this once. If you lose it, you will have to make another.',
  stay: 'Go back',
  leave: 'Close anyway',
};

/** For a key, a secret or a link that cannot be read again. Only Done closes it without a question. */
export function ShownOnceDialog(props: Omit<ModalProps, 'footer'>): ReactNode {
  const done = (
    // The second half of a double click was meant for the button that made the secret.
    <Button variant="primary" onClick={({ detail }) => detail > 1 || props.onClose()}>
      Done
    </Button>
  );
  return <Dialog persistent warning={SHOWN_ONCE} footer={done} {...props} />;
}
