import type { ReactNode } from 'react';

/** A person's initial in a circle, or a workspace's in a square. */
export function Avatar({ name, square }: { name: string; square?: boolean }): ReactNode {
  return (
    <span
      aria-hidden="true"
      className={`grid size-7 shrink-0 place-items-center bg-accent-soft text-xs font-semibold text-accent uppercase ${square ? 'rounded-md' : 'rounded-full'}`}
    >
      {[...name.trim()][0]}
    </span>
  );
}
