import { Check, ChevronLeft, ChevronRight, Circle, CircleCheck, CircleX, Undo2, X } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { type Decision, MAX_TEXT_LENGTH } from '../../../../../src/contract/intakes/rules.ts';
import type { SubmissionFile } from '../../../../../src/contract/intakes/visitor.ts';
import { Banner, Button, cx, IconButton, TextArea } from '../../../../ui/index.ts';
import type { Decisions, Verdict } from './use-decisions.ts';

const MARKS = {
  approved: { icon: CircleCheck, color: 'text-success', words: 'approved' },
  rejected: { icon: CircleX, color: 'text-danger', words: 'rejected' },
  none: { icon: Circle, color: 'text-muted', words: 'undecided' },
};

export function Key({ children }: { children: string }): ReactNode {
  return (
    <span aria-hidden="true" className="rounded border border-current/30 px-1 text-xs pointer-coarse:hidden">
      {children}
    </span>
  );
}

interface FileListProps {
  files: SubmissionFile[];
  current: SubmissionFile;
  decisions: Decisions;
  onShow: (file: SubmissionFile) => void;
}

export function FileList({ files, current, decisions, onShow }: FileListProps): ReactNode {
  return (
    <ol aria-label="Files" className="space-y-0.5">
      {files.map((file) => {
        const { icon: Icon, color, words } = MARKS[decisions.of(file).decision ?? 'none'];
        return (
          <li key={file.fileId}>
            <button
              type="button"
              aria-current={file === current}
              className={cx(
                'relative flex w-full gap-2 rounded-lg px-2.5 py-2 text-left -outline-offset-2',
                file === current ? 'bg-accent-soft' : 'hover:bg-sunken',
              )}
              onClick={() => onShow(file)}
            >
              <Icon className={cx('mt-0.5', color)} aria-hidden="true" />
              <span className="min-w-0">
                <bdi className="block truncate font-medium">{file.name}</bdi>
                <span className="block truncate text-[0.8125rem] text-muted">{file.fieldLabel}</span>
              </span>
              <span className="sr-only">, {words}</span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}

export function FileStepper(props: {
  file: SubmissionFile;
  at: number;
  count: number;
  onStep: (by: number) => void;
}): ReactNode {
  const { file, at, count, onStep } = props;
  return (
    <div className="flex items-center gap-1 *:aria-disabled:opacity-40">
      <p aria-live="polite" className="min-w-0 flex-1">
        <bdi className="block truncate font-semibold">{file.name}</bdi>
        <span className="block truncate text-[0.8125rem] text-muted">
          File {at + 1} of {count} · {file.fieldLabel}
        </span>
      </p>
      <IconButton
        icon={ChevronLeft}
        label="Previous file"
        aria-disabled={at === 0}
        onClick={() => onStep(-1)}
      />
      <IconButton
        icon={ChevronRight}
        label="Next file"
        aria-disabled={at === count - 1}
        onClick={() => onStep(1)}
      />
    </div>
  );
}

interface VerdictPanelProps {
  file: SubmissionFile;
  verdict: Verdict;
  commentRef: Ref<HTMLTextAreaElement>;
  onDecide: (decision: Decision | null) => void;
  onComment: (comment: string) => void;
  onCommented: () => void;
}

export function VerdictPanel(props: VerdictPanelProps): ReactNode {
  const { file, verdict, commentRef, onDecide, onComment, onCommented } = props;
  const { decision, comment } = verdict;
  if (file.replacedBy)
    return (
      <Banner title="Rejected">
        The visitor is replacing it. You can review the new file once they submit it.
      </Banner>
    );
  return (
    <div className="space-y-3">
      <div className="grid grid-cols-2 gap-2">
        <Button
          icon={Check}
          variant={decision === 'approved' ? 'primary' : 'secondary'}
          aria-pressed={decision === 'approved'}
          aria-keyshortcuts="A"
          // The next file comes at once, so the second click of a double click would approve that unseen.
          onClick={({ detail }) => detail < 2 && onDecide('approved')}
        >
          Approve <Key>A</Key>
        </Button>
        <Button
          icon={X}
          variant={decision === 'rejected' ? 'danger' : 'secondary'}
          aria-pressed={decision === 'rejected'}
          aria-keyshortcuts="R"
          onClick={() => onDecide('rejected')}
        >
          Reject <Key>R</Key>
        </Button>
      </div>
      {decision === 'rejected' && (
        <TextArea
          ref={commentRef}
          label="What is wrong with it?"
          hint="The visitor reads this. Enter goes to the next file."
          dir="auto"
          maxLength={MAX_TEXT_LENGTH}
          value={comment}
          onChange={onComment}
          onKeyDown={(event) => {
            const { key, shiftKey, ctrlKey, metaKey, nativeEvent } = event;
            if (key !== 'Enter' || shiftKey || ctrlKey || metaKey || nativeEvent.isComposing) return;
            event.preventDefault();
            onCommented();
          }}
        />
      )}
      {decision && (
        <Button size="sm" variant="ghost" icon={Undo2} aria-keyshortcuts="U" onClick={() => onDecide(null)}>
          Undo <Key>U</Key>
        </Button>
      )}
    </div>
  );
}
