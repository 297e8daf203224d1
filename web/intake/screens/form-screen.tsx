import { Send } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { missingFiles } from '../../../src/contract/intakes/owed.ts';
import type { UploadField } from '../../../src/contract/intakes/parts.ts';
import type { IntakeMetadata } from '../../../src/contract/intakes/visitor.ts';
import { Banner } from '../../ui/banner.tsx';
import { cx } from '../../ui/class-names.ts';
import { Progress } from '../../ui/progress.tsx';
import { t } from '../language.ts';
import { stillRejected } from '../visit/earlier-files.ts';
import { isBusy, isDone, isUnfit } from '../visit/file-rows.ts';
import { problemsOf } from '../visit/readiness.ts';
import type { FormActions, FormState } from '../visit/visit-state.ts';
import { FieldCard } from './field-card.tsx';
import { BrandButton, CARD_CLASS, Layout } from './layout.tsx';
import { LeftOutQuestion } from './left-out-question.tsx';
import { QuestionsCard } from './questions-card.tsx';
import { RequestCard } from './request-card.tsx';

/** Stand-ins for the fields that the owner removed after the visitor had filled them. */
function removedFields(
  { uploadFields }: IntakeMetadata,
  { rows, earlier = [], fieldLabels }: FormState,
): UploadField[] {
  const filled = new Set([...earlier.map(({ fieldId }) => fieldId), ...rows.map(({ target }) => target)]);
  return [...filled]
    .filter((id) => !uploadFields.some((field) => field.id === id))
    .map((id) => ({
      id,
      key: id,
      label: fieldLabels[id] ?? t('field.removedLabel'),
      description: t('field.removed'),
      required: false,
      minFiles: 1,
      maxFiles: 0,
      allowedCategories: [],
    }));
}

interface FormScreenProps {
  intake: IntakeMetadata;
  state: FormState;
  actions?: FormActions;
}

function Summary({ intake, state: { rows, email, earlier }, actions }: FormScreenProps): ReactNode {
  // For one that was sent back, the banner says what is left to do.
  const required = intake.uploadFields.filter((field) => field.required && !earlier);
  const filled = required.filter(
    (field) => missingFiles(field, rows.filter((row) => row.target === field.id && isDone(row)).length) === 0,
  ).length;
  if (required.length < 2 && !email) return null;
  return (
    <div className={cx(CARD_CLASS, 'space-y-2.5 text-sm @lg:py-4')}>
      {required.length > 1 && (
        <>
          <p className="font-medium">
            {t('form.progress', { filled, count: required.length })}
            {/* A row of ticks looks like the end, and it is not. */}
            {filled === required.length && (
              <span className="block font-normal text-muted">{t('form.finish')}</span>
            )}
          </p>
          <Progress label={t('form.progressLabel')} value={filled} max={required.length} tone="success" />
        </>
      )}
      {email && (
        <p className="text-muted">
          {t('form.sendingAs', { email })}{' '}
          <button type="button" className="link" onClick={() => actions?.leave()}>
            {t('form.notYou')}
          </button>
        </p>
      )}
    </div>
  );
}

function SentBackBanner({ count }: { count: number }): ReactNode {
  if (count === 0) return <Banner title={t('review.readyTitle')}>{t('review.readyLead')}</Banner>;
  return (
    <Banner tone="warning" title={t('review.title')}>
      {t('review.lead', { count })}
    </Banner>
  );
}

export function FormScreen({ intake, state, actions }: FormScreenProps): ReactNode {
  const { rows, earlier, refusals, sending, sendError, notice } = state;
  const form = useRef<HTMLFieldSetElement>(null);
  const problems = refusals > 0 ? problemsOf(intake, state) : {};
  const error = sendError ?? problems.files;
  const unfit = rows.filter(isUnfit);
  const isAsking = sending === 'asking' && unfit.length > 0;
  const hasApproved = earlier?.some(({ decision }) => decision === 'approved');
  const isUnderWay = sending === 'waiting' || sending === 'finalizing';

  useEffect(() => {
    if (refusals === 0) return;
    const first = form.current?.querySelector<HTMLElement>('[data-problem], [aria-invalid="true"]');
    first?.focus({ preventScroll: true });
    first?.scrollIntoView({ block: 'center' });
  }, [refusals]);

  return (
    <Layout intake={intake} welcomes>
      {notice && <Banner>{notice}</Banner>}
      {state.request && <RequestCard request={state.request} />}
      {earlier && <SentBackBanner count={stillRejected(earlier, rows).length} />}
      <Summary intake={intake} state={state} actions={actions} />
      <fieldset ref={form} disabled={sending === 'finalizing'} className="min-w-0 space-y-3 @lg:space-y-4">
        {[...intake.uploadFields, ...removedFields(intake, state)].map((field, at) => (
          <FieldCard
            key={field.id}
            field={field}
            number={at < intake.uploadFields.length ? at + 1 : undefined}
            intake={intake}
            rows={rows.filter((row) => row.target === field.id)}
            earlier={earlier?.filter(({ fieldId }) => fieldId === field.id)}
            problem={problems[field.id]}
            actions={actions}
          />
        ))}
        <QuestionsCard intake={intake} state={state} problems={problems} actions={actions} />
      </fieldset>
      {error && <Banner tone="danger">{error}</Banner>}
      {isAsking && (
        <LeftOutQuestion
          rows={unfit}
          onSend={() => actions?.send(unfit.map(({ id }) => id))}
          onBack={() => {
            actions?.stopSending();
            form.current?.querySelector('[data-unfit]')?.closest('section')?.focus();
          }}
        />
      )}
      <div hidden={isAsking} className="pt-2">
        <BrandButton icon={Send} loading={isUnderWay} onClick={() => actions?.send()}>
          {sending === 'waiting' && t('send.waiting', { count: rows.filter(isBusy).length || 1 })}
          {sending === 'finalizing' && t('send.sending')}
          {!isUnderWay && t(earlier ? 'review.send' : 'send.button')}
        </BrandButton>
        <p role="status" className="mt-3 px-4 text-center text-sm text-muted">
          {sending === 'waiting' ? (
            <>
              {t('send.keepOpen')}{' '}
              <button type="button" className="link" onClick={() => actions?.stopSending()}>
                {t('send.notYet')}
              </button>
            </>
          ) : (
            t(
              hasApproved
                ? 'review.hint'
                : intake.accessMode === 'one_time' && !earlier
                  ? 'send.once'
                  : 'send.hint',
            )
          )}
        </p>
      </div>
    </Layout>
  );
}
