import type { ReactNode } from 'react';
import { Modal, type ModalProps } from './modal.tsx';

const PLACES = {
  md: 'right-0 w-full max-w-lg border-l',
  lg: 'right-0 w-full max-w-3xl border-l',
  drawer: 'left-0 w-72 border-r',
};

/** A full-height panel at the side, for the details of one row. */
export function Sheet({ size = 'md', ...props }: ModalProps & { size?: keyof typeof PLACES }): ReactNode {
  return <Modal {...props} className={`inset-y-0 ${PLACES[size]}`} />;
}
