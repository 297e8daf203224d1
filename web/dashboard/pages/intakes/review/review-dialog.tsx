import { ArrowRight } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Submission } from '../../../../../src/contract/intakes/inbox.ts';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import type { FileDecision } from '../../../../../src/contract/intakes/review.ts';
import type { Decision } from '../../../../../src/contract/intakes/rules.ts';
import type { SubmissionFile } from '../../../../../src/contract/intakes/visitor.ts';
import type { Page } from '../../../../../src/contract/schemas/common.ts';
import { Banner, Button, Dialog, plural, UNSAVED_CHANGES } from '../../../../ui/index.ts';
import { useWorkspaceMutation, useWorkspaceQuery } from '../../../api/index.ts';
import { FilePreview } from '../../files/preview/file-preview.tsx';
import { ResponseList } from '../inbox/response-list.tsx';
import { senderOf } from '../inbox/submission-facts.ts';
import { SubmissionBadge } from './review-badges.tsx';
import { FileList, FileStepper, Key, VerdictPanel } from './review-parts.tsx';
import { ReviewHistory, SentBackNotice } from './review-record.tsx';
import { useDecisions } from './use-decisions.ts';
import { useKeys } from './use-keys.ts';

/** The submitted ones, in the order of their fields. Those of a removed field come last. */
function filesToReview({ uploadFields }: Intake, { files }: Submission): SubmissionFile[] {
  const fieldIds = new Set([...uploadFields.map(({ id }) => id), ...files.map(({ fieldId }) => fieldId)]);
  return [...fieldIds].flatMap((id) => files.filter(({ fieldId, isNew }) => fieldId === id && !isNew));
}

function useNextToReview({ intakeId, id }: Submission): string | undefined {
  const waiting = { reviewStatus: 'pending', limit: 2 };
  const { data } = useWorkspaceQuery<Page<Submission>>(`/intakes/${intakeId}/submissions`, waiting);
  return data?.items.find((other) => other.id !== id)?.id;
}

interface ReviewDialogProps {
  intake: Intake;
  submission: Submission;
  onNext: (submissionId: string) => void;
  onClose: () => void;
}

export function ReviewDialog({ intake, submission, onNext, onClose }: ReviewDialogProps): ReactNode {
  const files = filesToReview(intake, submission);
  const decisions = useDecisions(files);
  const [shownId, setShownId] = useState(files.find(({ decision }) => !decision)?.fileId);
  const [stage, setStage] = useState<HTMLDivElement | null>(null);
  const comment = useRef<HTMLTextAreaElement>(null);
  const nextId = useNextToReview(submission);
  const at = Math.max(
    0,
    files.findIndex(({ fileId }) => fileId === shownId),
  );
  const file = files[at];
  const decided = (decision: Decision | null): SubmissionFile[] =>
    files.filter((each) => decisions.of(each).decision === decision);
  const [approved, rejected, undecided] = [decided('approved'), decided('rejected'), decided(null)];

  // When what remains after a removal is all approved already, the submission itself still waits for a yes.
  const approvesAll =
    file !== undefined && approved.length === files.length && submission.reviewStatus !== 'approved';
  const toSave: FileDecision[] =
    decisions.unsaved.length === 0 && approvesAll && submission.reviewStatus === 'pending'
      ? files.map(({ fileId }) => ({ fileId, decision: 'approved' }))
      : decisions.unsaved;
  const sendsBack = toSave.some(({ decision }) => decision === 'rejected');
  const saving = useWorkspaceMutation((api) =>
    api.post(`/intakes/${intake.id}/submissions/${submission.id}/review`, { decisions: toSave }),
  );
  const save = (): void => {
    if (toSave.length === 0 || saving.isPending) return;
    stage?.focus({ preventScroll: true });
    saving.mutate(undefined, { onSuccess: decisions.clear });
  };

  /** What had the focus may go with the file, and the keys must go on working. */
  const step = (by: number): void => {
    stage?.focus({ preventScroll: true });
    setShownId((files[at + by] ?? file)?.fileId);
  };
  const decide = (decision: Decision | null): void => {
    if (!file || file.replacedBy || saving.isPending) return;
    flushSync(() => decisions.set(file, { decision }));
    if (decision === 'rejected') comment.current?.focus();
    else step(decision === 'approved' ? 1 : 0);
  };
  const goOn = nextId && toSave.length === 0 ? () => onNext(nextId) : undefined;
  useKeys(stage, {
    arrowleft: () => step(-1),
    arrowright: () => step(1),
    a: () => decide('approved'),
    r: () => decide('rejected'),
    u: () => decide(null),
    n: goOn,
    'mod+enter': save,
  });
  useEffect(() => stage?.focus({ preventScroll: true }), [stage]);

  const footer = (
    <>
      <p role="status" className="mr-auto self-center text-muted max-sm:w-full">
        {approved.length} approved · {rejected.length} rejected · {undecided.length} undecided
        {decisions.unsaved.length > 0 ? ' · Not saved yet' : saving.isSuccess && ' · Saved'}
      </p>
      {undecided.length > 0 && (
        <Button
          onClick={() => {
            for (const each of undecided) decisions.set(each, { decision: 'approved' });
            step(0);
          }}
        >
          {undecided.length === files.length ? 'Approve all' : 'Approve the rest'}
        </Button>
      )}
      {goOn && (
        <Button icon={ArrowRight} aria-keyshortcuts="N" onClick={({ detail }) => detail < 2 && goOn()}>
          Next submission <Key>N</Key>
        </Button>
      )}
      <Button variant="primary" disabled={toSave.length === 0} loading={saving.isPending} onClick={save}>
        {sendsBack
          ? `Send back ${plural(rejected.length, 'file')}`
          : approvesAll
            ? 'Approve the submission'
            : 'Save'}
      </Button>
    </>
  );
  return (
    <Dialog
      persistent
      size="full"
      title={`Review: ${senderOf(submission)}`}
      description={<SubmissionBadge submission={submission} />}
      locked={saving.isPending}
      warning={decisions.unsaved.length > 0 && UNSAVED_CHANGES}
      footer={footer}
      onClose={onClose}
    >
      <div
        ref={setStage}
        tabIndex={-1}
        className="grid grid-cols-1 items-start gap-x-5 gap-y-3 outline-none lg:grid-cols-[13rem_minmax(0,1fr)_18rem]"
      >
        {file ? (
          <>
            <div className="space-y-3 max-lg:hidden">
              <FileList
                files={files}
                current={file}
                decisions={decisions}
                onShow={({ fileId }) => setShownId(fileId)}
              />
              <p className="px-2.5 text-xs/5 text-muted pointer-coarse:hidden">
                ← and → step through the files. Ctrl or ⌘ with Enter saves.
              </p>
            </div>
            <div className="min-w-0 max-lg:contents lg:space-y-2">
              <FileStepper file={file} at={at} count={files.length} onStep={step} />
              <div className="min-w-0 max-lg:order-1">
                <FilePreview
                  key={file.fileId}
                  file={{ id: file.fileId, name: file.name, sizeBytes: file.sizeBytes }}
                />
              </div>
            </div>
          </>
        ) : (
          <Banner className="lg:col-span-2">There is no submitted file to review.</Banner>
        )}
        {/* On a phone, the buttons come above the preview and the rest below it. */}
        <div className="min-w-0 max-lg:contents lg:space-y-5">
          {saving.error && <Banner tone="danger">{saving.error.message}</Banner>}
          {file && (
            <VerdictPanel
              file={file}
              verdict={decisions.of(file)}
              commentRef={comment}
              onDecide={decide}
              onComment={(text) => decisions.set(file, { comment: text })}
              onCommented={() => step(1)}
            />
          )}
          <SentBackNotice submission={submission} />
          <div className="space-y-5 max-lg:order-2">
            <ResponseList intake={intake} submission={submission} withAnswers />
            <ReviewHistory submission={submission} />
          </div>
        </div>
      </div>
    </Dialog>
  );
}
