import { Check, Plus, Printer } from 'lucide-react';
import type { ReactNode } from 'react';
import { QUESTIONS } from '../../../src/contract/intakes/rules.ts';
import type { IntakeMetadata, VisitorSubmission } from '../../../src/contract/intakes/visitor.ts';
import { Banner } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { cx } from '../../ui/class-names.ts';
import { formatBytes, plural } from '../../ui/format.ts';
import { CARD_CLASS, formatMoment, Layout, MessageCard } from './layout.tsx';
import { QUESTION_LABELS } from './questions-card.tsx';

interface ReceiptScreenProps {
  intake: IntakeMetadata;
  receipt: VisitorSubmission;
  /** The names of the files that were picked and not sent. */
  leftOut?: string[];
  onAnother?(): void;
}

export function ReceiptScreen({ intake, receipt, leftOut = [], onAnother }: ReceiptScreenProps): ReactNode {
  const { files, answers, email, completedAt, submissionId, deletedFileCount } = receipt;
  const isWhole = leftOut.length === 0 && deletedFileCount === 0;
  const thanks = isWhole ? 'Thank you. Everything arrived, and you can close this page.' : 'Thank you.';
  const fieldIds = new Set([
    ...intake.uploadFields.map(({ id }) => id),
    ...files.map(({ fieldId }) => fieldId),
  ]);
  const groups = [...fieldIds].map((id) => files.filter(({ fieldId }) => fieldId === id));
  const details = [
    ['Sent', completedAt && formatMoment(completedAt)],
    ['Email', email],
    ...QUESTIONS.map((question) => [QUESTION_LABELS[question], answers[question]]),
    ['Receipt number', submissionId],
  ].filter(([, value]) => value);
  return (
    <Layout intake={intake}>
      <MessageCard
        icon={Check}
        isSuccess
        title={`${plural(files.length + deletedFileCount, 'file')} sent`}
        lead={intake.branding.thankYouText || thanks}
      />
      {leftOut.length > 0 && (
        <Banner
          tone="warning"
          title={`${plural(leftOut.length, 'file')} ${leftOut.length > 1 ? 'were' : 'was'} not sent`}
        >
          <bdi>{leftOut.join(', ')}</bdi>
        </Banner>
      )}
      {deletedFileCount > 0 && (
        <Banner>
          {plural(deletedFileCount, 'file')} that you sent {deletedFileCount > 1 ? 'have' : 'has'} since been
          deleted by the recipient, and {deletedFileCount > 1 ? 'are' : 'is'} not listed.
        </Banner>
      )}
      <section className={cx(CARD_CLASS, 'space-y-4 text-sm')}>
        <h2 className="text-[1.0625rem] font-semibold">Your receipt</h2>
        {groups.map(
          ([first, ...others]) =>
            first && (
              <div key={first.fieldId}>
                <h3 className="text-muted">{first.fieldLabel}</h3>
                <ul>
                  {[first, ...others].map(({ fileId, name, sizeBytes }) => (
                    <li key={fileId} className="mt-1 flex gap-2">
                      <Check className="mt-0.5 text-success" aria-hidden="true" />
                      <span className="min-w-0 flex-1 font-medium">
                        <bdi>{name}</bdi>
                      </span>
                      <span className="shrink-0 text-muted tabular-nums">{formatBytes(sizeBytes)}</span>
                    </li>
                  ))}
                </ul>
              </div>
            ),
        )}
        <dl className="grid gap-3 border-t pt-4 @lg:grid-cols-2">
          {details.map(([term, value]) => (
            <div key={term}>
              <dt className="text-muted">{term}</dt>
              <dd className="font-medium whitespace-pre-line">{value}</dd>
            </div>
          ))}
        </dl>
      </section>
      <div className="flex flex-wrap gap-2 pt-2 *:flex-1 print:hidden">
        <Button size="lg" icon={Printer} onClick={() => window.print()}>
          Print or save
        </Button>
        {intake.status === 'active' && intake.accessMode !== 'one_time' && (
          <Button size="lg" icon={Plus} onClick={onAnother}>
            Send more files
          </Button>
        )}
      </div>
    </Layout>
  );
}
