import type { ReactNode } from 'react';
import type { Submission } from '../../../../../src/contract/intakes/inbox.ts';
import { ConfirmDialog, plural } from '../../../../ui/index.ts';
import { useWorkspaceMutation } from '../../../api/index.ts';
import { receivedFiles, senderOf } from './submission-facts.ts';

const ADDRESS_GOES =
  'Unless it has another submission, the address is also taken off the gate’s list and out of the mail log. ';
const REQUEST_GOES = 'Their request is erased too, and its link stops working. ';

interface EraseDialogProps {
  submission: Submission;
  onClose: () => void;
  onErased?: () => void;
}

export function EraseDialog({ submission, onClose, onErased }: EraseDialogProps): ReactNode {
  const erase = useWorkspaceMutation(
    (api) => api.delete(`/intakes/${submission.intakeId}/submissions/${submission.id}`),
    { success: 'Submission erased', onSuccess: onErased },
  );
  return (
    <ConfirmDialog
      title="Erase this submission?"
      description={`This deletes ${plural(receivedFiles(submission).length, 'file')} from ${senderOf(submission)}, with the submission’s answers. ${submission.submitterEmail ? ADDRESS_GOES : ''}${submission.request ? REQUEST_GOES : ''}It cannot be undone.`}
      confirmLabel="Erase submission"
      onConfirm={() => erase.mutateAsync()}
      onClose={onClose}
    />
  );
}
