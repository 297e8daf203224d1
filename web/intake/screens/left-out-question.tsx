import { type ReactNode, useEffect, useId, useRef } from 'react';
import { Button } from '../../ui/button.tsx';
import { cx } from '../../ui/class-names.ts';
import { t } from '../language.ts';
import { explainRow } from '../visit/explanations.ts';
import type { FileRow } from '../visit/file-rows.ts';
import { BrandButton, CARD_CLASS } from './layout.tsx';

interface LeftOutQuestionProps {
  rows: FileRow[];
  onSend(): void;
  onBack(): void;
}

/** Stands in place of the Send button while refused files are on the page. */
export function LeftOutQuestion({ rows, onSend, onBack }: LeftOutQuestionProps): ReactNode {
  const id = useId();
  const card = useRef<HTMLDivElement>(null);
  const count = rows.length;
  useEffect(() => card.current?.focus(), []);
  return (
    <div
      ref={card}
      role="alertdialog"
      tabIndex={-1}
      aria-labelledby={id}
      onKeyDown={({ key }) => key === 'Escape' && onBack()}
      className={cx(CARD_CLASS, 'space-y-4 border-warning outline-none')}
    >
      <h2 id={id} className="text-[1.0625rem] font-semibold">
        {t('leftOut.question', { count })}
      </h2>
      <dl className="space-y-2">
        {rows.map((row) => (
          <div key={row.id}>
            <dt className="font-medium">
              <bdi>{row.name}</bdi>
            </dt>
            <dd className="text-sm text-muted">{explainRow(row)}</dd>
          </div>
        ))}
      </dl>
      <div className="grid gap-2 @lg:grid-cols-2">
        <Button size="lg" onClick={onBack} className="min-h-12 text-base">
          {t('leftOut.back')}
        </Button>
        {/* The second click of a double click on Send may land here. */}
        <BrandButton onClick={({ detail }) => detail < 2 && onSend()}>
          {t('leftOut.send', { count })}
        </BrandButton>
      </div>
    </div>
  );
}
