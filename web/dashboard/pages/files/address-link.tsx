import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Address } from './address.ts';

interface AddressLinkProps {
  change: Address;
  className?: string;
  title?: string;
  isCurrent?: boolean;
  onClick?: () => void;
  children: ReactNode;
}

/** A link to this page with part of its address changed. */
export function AddressLink({ change, isCurrent, ...link }: AddressLinkProps): ReactNode {
  return (
    <Link
      from="/w/$workspaceId/files"
      to="."
      search={(old) => ({ ...old, ...change })}
      resetScroll={!change.fileId}
      activeOptions={{ exact: true, explicitUndefined: true }}
      aria-current={isCurrent ? 'page' : undefined}
      draggable={false}
      {...link}
    />
  );
}
