import { useNavigate } from '@tanstack/react-router';
import { Bookmark, CirclePause, CirclePlay, CopyPlus, Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Intake } from '../../../../src/contract/intakes/intake.ts';
import { ConfirmDialog, Menu, MenuItem, MenuSeparator } from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceMutation } from '../../api/index.ts';
import { SaveTemplateDialog } from './templates/save-template-dialog.tsx';
import { canActivate, type IntakeReply, useStatusChange } from './use-intake.ts';

/** `inList` adds what the intake's own page has buttons for. */
export function IntakeMenu({ intake, inList }: { intake: Intake; inList?: boolean }): ReactNode {
  const { id: workspaceId, canEverywhere } = useWorkspace();
  const navigate = useNavigate();
  const [deleting, setDeleting] = useState(false);
  const [savingTemplate, setSavingTemplate] = useState(false);
  const edit = (intakeId: string): Promise<void> =>
    navigate({ to: '/w/$workspaceId/intakes/$intakeId/edit', params: { workspaceId, intakeId } });
  const activate = useStatusChange(intake, 'activate');
  const disable = useStatusChange(intake, 'disable');
  const duplicate = useWorkspaceMutation((api) => api.post<IntakeReply>(`/intakes/${intake.id}/duplicate`), {
    toastError: true,
    onSuccess: (copy) => edit(copy.intake.id),
  });
  const remove = useWorkspaceMutation((api) => api.delete(`/intakes/${intake.id}`), {
    success: 'Intake deleted',
    onSuccess: () =>
      inList || navigate({ to: '/w/$workspaceId/intakes', params: { workspaceId }, replace: true }),
  });
  return (
    <>
      <Menu label={inList ? `Actions for ${intake.name}` : 'More actions'}>
        {inList && (
          <MenuItem icon={Pencil} onSelect={() => edit(intake.id)}>
            Edit
          </MenuItem>
        )}
        <MenuItem icon={CopyPlus} onSelect={() => duplicate.mutate()}>
          Duplicate
        </MenuItem>
        {canEverywhere('intake:manage') && (
          <MenuItem icon={Bookmark} onSelect={() => setSavingTemplate(true)}>
            Save as template
          </MenuItem>
        )}
        {inList && canActivate(intake) && (
          <MenuItem icon={CirclePlay} onSelect={() => activate.mutate()}>
            Activate
          </MenuItem>
        )}
        {intake.status === 'active' && (
          <MenuItem icon={CirclePause} onSelect={() => disable.mutate()}>
            Disable
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuItem danger icon={Trash2} onSelect={() => setDeleting(true)}>
          Delete
        </MenuItem>
      </Menu>
      {savingTemplate && <SaveTemplateDialog intake={intake} onClose={() => setSavingTemplate(false)} />}
      {deleting && (
        <ConfirmDialog
          title="Delete this intake?"
          description={`Every link to “${intake.name}” stops working, and its requests, inbox, answers and mail log are deleted. The files it collected stay in the project.`}
          confirmLabel="Delete intake"
          onConfirm={() => remove.mutateAsync()}
          onClose={() => setDeleting(false)}
        />
      )}
    </>
  );
}
