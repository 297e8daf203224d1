import type { ReactNode } from 'react';
import mark from './logo.svg';

export function Logo(): ReactNode {
  return (
    <span className="inline-flex items-center gap-2.5 text-[1.0625rem] font-semibold tracking-tight">
      <img src={mark} alt="" className="size-7" />
      Stowage
    </span>
  );
}
