import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { IconButton } from './button.tsx';
import { cx } from './class-names.ts';

export interface ModalProps {
  /** Leave it out to control the modal by rendering it or not, which also resets its state. */
  open?: boolean;
  onClose: () => void;
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  /** A click outside does not close it: for typed input and secrets shown once. */
  persistent?: boolean;
  /** Nothing closes it. */
  locked?: boolean;
  children?: ReactNode;
}

// Radix returns the focus only to a trigger of its own, and ours open from state.
const openersOf = new WeakMap<Element, (Element | null)[]>();

/** What has the focus, then whatever opened the dialog that it is in, since that dialog may be replaced. */
function currentOpeners(): (Element | null)[] {
  const dialog = document.activeElement?.closest('[role="dialog"]');
  return [document.activeElement, ...((dialog && openersOf.get(dialog)) ?? [])];
}

function returnFocus(openers: (Element | null)[]): void {
  if (document.activeElement !== document.body) return;
  const target = openers.find((opener) => opener?.isConnected) ?? document.querySelector('main');
  if (target instanceof HTMLElement) target.focus({ preventScroll: true });
}

/** What dialogs and sheets share: the backdrop, the focus trap, and a body that scrolls between head and foot. */
export function Modal({ open = true, ...props }: ModalProps & { className: string }): ReactNode {
  return open && <OpenModal {...props} />;
}

function OpenModal(props: ModalProps & { className: string }): ReactNode {
  const { onClose, title, description, footer, persistent, locked, className, children } = props;
  const [openers] = useState(currentOpeners);
  return (
    <Radix.Root open onOpenChange={() => locked || onClose()}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 animate-appear bg-black/45" />
        <Radix.Content
          className={cx(
            'fixed z-40 flex animate-rise flex-col bg-surface shadow-float outline-none',
            className,
          )}
          {...(description ? {} : { 'aria-describedby': undefined })}
          ref={(element) => {
            if (element) openersOf.set(element, openers);
          }}
          onCloseAutoFocus={() => returnFocus(openers)}
          onInteractOutside={(event) => {
            const onToast = event.target instanceof Element && event.target.closest('[data-toasts]');
            if (persistent || onToast) event.preventDefault();
          }}
        >
          <div className="px-5 pt-5 pr-14 pb-3 wrap-anywhere">
            <Radix.Title className="text-lg leading-6 font-semibold tracking-tight">{title}</Radix.Title>
            {description && (
              <Radix.Description className="mt-1.5 text-muted">{description}</Radix.Description>
            )}
          </div>
          <div className="relative min-h-0 flex-1 overflow-y-auto px-5 pt-2 pb-5 empty:pb-0">{children}</div>
          {footer && <div className="flex flex-wrap justify-end gap-2 border-t px-5 py-3.5">{footer}</div>}
          <IconButton
            icon={X}
            label="Close"
            disabled={locked}
            className="absolute top-4 right-4"
            onClick={onClose}
          />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
