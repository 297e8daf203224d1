import { CircleAlert, FileCheck, FileText, Upload, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SubmissionFile } from '../../../src/contract/intakes/visitor.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { cx } from '../../ui/class-names.ts';
import { t, words } from '../language.ts';
import { useAttempt } from './use-attempt.ts';

interface EarlierItemProps {
  file: SubmissionFile;
  /** The name of the new file that takes its place. */
  replacement?: string;
  onReplace?(): void;
  onRemove(): Promise<unknown>;
}

/** A file that was sent before, with what the review made of it. */
export function EarlierItem({ file, replacement, onReplace, onRemove }: EarlierItemProps): ReactNode {
  const { name, decision, comment, sizeBytes } = file;
  const removal = useAttempt();
  const isApproved = decision === 'approved';
  const isOwed = decision === 'rejected' && replacement === undefined;
  const Icon = isApproved ? FileCheck : isOwed ? CircleAlert : FileText;
  const color = isApproved ? 'text-success' : isOwed ? 'text-danger' : 'text-muted';
  const verdict = decision ? t(`review.${decision}`) : words.size(sizeBytes);
  return (
    <li
      className={cx(
        'flex items-start rounded-xl border py-2 ps-2.5 pe-1',
        isOwed && 'border-danger/30 bg-danger-soft',
        replacement && 'border-dashed',
      )}
    >
      <span
        className={cx('mt-0.5 me-3 grid size-10 shrink-0 place-items-center rounded-lg bg-current/10', color)}
      >
        <Icon className="size-5" aria-hidden="true" />
      </span>
      <div className="min-w-0 flex-1 [&>p+p]:text-sm">
        <p className={cx('line-clamp-2 font-medium', replacement && 'text-muted line-through')}>
          <bdi>{name}</bdi>
        </p>
        <p className={cx(color, decision && !replacement && 'font-medium')}>
          {replacement ? t('review.replaced', { name: replacement }) : verdict}
        </p>
        {comment && (
          <p dir="auto" className="mt-1 whitespace-pre-line">
            {comment}
          </p>
        )}
        {removal.error && (
          <p role="alert" className="mt-1 text-danger">
            {t('file.notRemoved')} {removal.error}
          </p>
        )}
        {isOwed && onReplace && (
          <Button icon={Upload} onClick={onReplace} className="mt-2 mb-1 min-h-10 text-sm">
            {t('file.replace')}
            <span className="sr-only">: {name}</span>
          </Button>
        )}
      </div>
      {!isApproved && !replacement && (
        <IconButton
          icon={X}
          label={t('file.remove', { name })}
          disabled={removal.pending}
          onClick={() => removal.run(onRemove)}
          className="min-h-11 min-w-11"
        />
      )}
    </li>
  );
}
