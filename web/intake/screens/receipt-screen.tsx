import { Check, Plus, Printer } from 'lucide-react';
import type { ReactNode } from 'react';
import { QUESTIONS } from '../../../src/contract/intakes/rules.ts';
import type { IntakeMetadata, VisitorSubmission } from '../../../src/contract/intakes/visitor.ts';
import { Banner } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { cx } from '../../ui/class-names.ts';
import { t, words } from '../language.ts';
import { showResponse } from '../visit/responses.ts';
import { CARD_CLASS, Layout, MessageCard } from './layout.tsx';

interface ReceiptScreenProps {
  intake: IntakeMetadata;
  receipt: VisitorSubmission;
  /** The names of the files that were picked and not sent. */
  leftOut?: string[];
  /** Such a link leads to one submission, so no other can follow. */
  isByLink?: boolean;
  onAnother?(): void;
}

export function ReceiptScreen({
  intake,
  receipt,
  leftOut = [],
  isByLink,
  onAnother,
}: ReceiptScreenProps): ReactNode {
  const { files, answers, email, completedAt, submissionId, deletedFileCount, reviewStatus } = receipt;
  const responses = new Map(Object.entries(receipt.responses));
  const isWhole = leftOut.length === 0 && deletedFileCount === 0;
  const thanks = t(isWhole ? 'receipt.allArrived' : 'receipt.thanks');
  const fieldIds = new Set([
    ...intake.uploadFields.map(({ id }) => id),
    ...files.map(({ fieldId }) => fieldId),
  ]);
  const groups = [...fieldIds].map((id) => files.filter(({ fieldId }) => fieldId === id));
  const details = [
    [t('receipt.sent'), completedAt && words.moment(completedAt)],
    [t('receipt.email'), email ?? receipt.request?.email],
    ...QUESTIONS.map((question) => [t(`question.${question}`), answers[question]]),
    ...intake.customQuestions.map(({ key, label }) => {
      const value = responses.get(key);
      return [label, value === undefined ? '' : showResponse(intake, key, value)];
    }),
    [t('receipt.number'), submissionId],
  ].filter(([, value]) => value);
  return (
    <Layout intake={intake}>
      <MessageCard
        icon={Check}
        isSuccess
        title={t('receipt.title', { count: files.length + deletedFileCount })}
        lead={intake.branding.thankYouText || thanks}
      />
      {reviewStatus === 'pending' && <Banner>{t('review.pending')}</Banner>}
      {reviewStatus === 'approved' && <Banner tone="success">{t('review.allApproved')}</Banner>}
      {leftOut.length > 0 && (
        <Banner tone="warning" title={t('receipt.leftOut', { count: leftOut.length })}>
          {words.list(leftOut.map((name) => words.isolate(name)))}
        </Banner>
      )}
      {deletedFileCount > 0 && <Banner>{t('receipt.deleted', { count: deletedFileCount })}</Banner>}
      <section className={cx(CARD_CLASS, 'space-y-4 text-sm')}>
        <h2 className="text-[1.0625rem] font-semibold">{t('receipt.heading')}</h2>
        {groups.map(
          ([first, ...others]) =>
            first && (
              <div key={first.fieldId}>
                <h3 dir="auto" className="text-muted">
                  {first.fieldLabel}
                </h3>
                <ul>
                  {[first, ...others].map(({ fileId, name, sizeBytes }) => (
                    <li key={fileId} className="mt-1 flex gap-2">
                      <Check className="mt-0.5 text-success" aria-hidden="true" />
                      <span className="min-w-0 flex-1 font-medium">
                        <bdi>{name}</bdi>
                      </span>
                      <span className="shrink-0 text-muted tabular-nums">{words.size(sizeBytes)}</span>
                    </li>
                  ))}
                </ul>
              </div>
            ),
        )}
        <dl className="grid gap-3 border-t pt-4 @lg:grid-cols-2">
          {[...details.entries()].map(([position, [term, value]]) => (
            <div key={position}>
              <dt dir="auto" className="text-muted">
                {term}
              </dt>
              <dd dir="auto" className="font-medium whitespace-pre-line">
                {value}
              </dd>
            </div>
          ))}
        </dl>
      </section>
      <div className="flex flex-wrap gap-2 pt-2 *:flex-auto print:hidden">
        <Button size="lg" icon={Printer} onClick={() => window.print()}>
          {t('receipt.print')}
        </Button>
        {intake.status === 'active' && intake.accessMode !== 'one_time' && !isByLink && (
          <Button size="lg" icon={Plus} onClick={onAnother}>
            {t('receipt.more')}
          </Button>
        )}
      </div>
    </Layout>
  );
}
