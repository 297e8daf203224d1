import type { ReactNode } from 'react';

/** Labelled facts about one thing. */
export function DetailList({ items }: { items: { label: string; value: ReactNode }[] }): ReactNode {
  return (
    <dl className="divide-y">
      {items.map(({ label, value }) => (
        <div key={label} className="grid grid-cols-[7rem_minmax(0,1fr)] items-baseline gap-3 py-2.5">
          <dt className="text-muted">{label}</dt>
          <dd className="wrap-anywhere">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
