import { CalendarClock, UserCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { VisitorSubmission } from '../../../src/contract/intakes/visitor.ts';
import { cx } from '../../ui/class-names.ts';
import { t, words } from '../language.ts';
import { CARD_CLASS } from './layout.tsx';

/** Says whose link this is, so that somebody who was forwarded it notices. */
export function RequestCard({ request }: { request: NonNullable<VisitorSubmission['request']> }): ReactNode {
  const { name, email, reference, dueAt } = request;
  const isLate = dueAt !== null && Date.parse(dueAt) <= Date.now();
  return (
    <div className={cx(CARD_CLASS, 'space-y-2.5 text-sm @lg:py-4')}>
      <div className="flex gap-2.5">
        <UserCheck className="mt-0.5 text-muted" aria-hidden="true" />
        <div className="min-w-0">
          <p className="font-medium">{t('request.for', { name: name ?? email })}</p>
          <p className="text-muted">{t('request.anyDevice')}</p>
          {reference && <p className="text-muted">{t('request.reference', { reference })}</p>}
        </div>
      </div>
      {dueAt && (
        <p className={cx('flex gap-2.5 font-medium', isLate && 'text-warning')}>
          <CalendarClock className={cx('mt-0.5', !isLate && 'text-muted')} aria-hidden="true" />
          {t(isLate ? 'request.wasDue' : 'request.due', { date: words.deadline(dueAt) })}
        </p>
      )}
    </div>
  );
}
