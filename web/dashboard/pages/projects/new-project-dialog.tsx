import { type ReactNode, useState } from 'react';
import type { Project } from '../../../../src/contract/schemas/projects.ts';
import { FormDialog, TextField, UNSAVED_CHANGES } from '../../../ui/index.ts';
import { useWorkspaceMutation } from '../../api/index.ts';
import { OriginsField } from './origins-field.tsx';

export function NewProjectDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [name, setName] = useState('');
  const [uploadCorsOrigins, setOrigins] = useState<string[]>([]);
  const create = useWorkspaceMutation(
    (api) => api.post<{ project: Project }>('/projects', { name, uploadCorsOrigins }),
    { success: 'Project created', onSuccess: onClose },
  );
  return (
    <FormDialog
      title="New project"
      description="Most teams make one for each application and environment."
      submitLabel="Create project"
      onClose={onClose}
      onSubmit={() => create.mutate()}
      warning={(name !== '' || uploadCorsOrigins.length > 0) && UNSAVED_CHANGES}
      pending={create.isPending}
      error={create.error}
    >
      <TextField
        label="Name"
        name="name"
        required
        maxLength={100}
        autoComplete="off"
        placeholder="Production"
        value={name}
        onChange={setName}
      />
      <OriginsField value={uploadCorsOrigins} onChange={setOrigins} />
    </FormDialog>
  );
}
