import { type ReactNode, useState } from 'react';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import { templateNameKey } from '../../../../../src/contract/intakes/rules.ts';
import type { TemplateSummary } from '../../../../../src/contract/intakes/templates.ts';
import { FormDialog, TextField } from '../../../../ui/index.ts';
import { useWholeList, useWorkspaceMutation } from '../../../api/index.ts';

export function SaveTemplateDialog({ intake, onClose }: { intake: Intake; onClose: () => void }): ReactNode {
  const [name, setName] = useState(intake.name);
  const templates = useWholeList<TemplateSummary>('/intake-templates').data ?? [];
  const replace = templates.some((other) => templateNameKey(other.name) === templateNameKey(name));
  const save = useWorkspaceMutation(
    (api) => api.post('/intake-templates', { intakeId: intake.id, name, replace }),
    {
      success: 'Template saved',
      onSuccess: onClose,
    },
  );
  return (
    <FormDialog
      title="Save as template"
      description="Members can start new intakes from its fields, questions, branding and reminders. Its password, addresses, expiry, folder and submissions are left out."
      submitLabel={replace ? 'Replace template' : 'Save template'}
      pending={save.isPending}
      error={save.error}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <TextField
        required
        label="Template name"
        name="name"
        maxLength={100}
        hint={replace && 'A template has this name already, and will be replaced.'}
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}
