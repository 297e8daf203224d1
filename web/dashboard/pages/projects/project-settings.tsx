import { type ReactNode, useId, useState } from 'react';
import type { ProjectSummary } from '../../../../src/contract/dashboard/projects.ts';
import { Button, Card, ConfirmDialog, Form, plural, RadioCards, TextField } from '../../../ui/index.ts';
import { useWorkspaceMutation } from '../../api/index.ts';
import { OriginsField } from './origins-field.tsx';
import { PublicCacheField } from './public-cache-field.tsx';

interface Edits {
  name?: string;
  uploadCorsOrigins?: string[];
  publicCacheSeconds?: number;
  /** As typed; null keeps files until they are deleted. */
  days?: string | null;
}

const RETENTION_CHOICES = [
  { value: 'always', label: 'Until deleted', description: 'Nothing is removed automatically.' },
  {
    value: 'limited',
    label: 'For a set time',
    description: 'Each file is deleted when it reaches that age.',
  },
] as const;

export function ProjectSettings({ project }: { project: ProjectSummary }): ReactNode {
  const formId = useId();
  // Only what was edited is held and sent, so a change made elsewhere to another field shows and survives.
  const [edits, setEdits] = useState<Edits>({});
  const [confirming, setConfirming] = useState(false);
  const edit = (change: Edits): void => setEdits((earlier) => ({ ...earlier, ...change }));

  const { days: editedDays, ...others } = edits;
  const retentionDays = typeof editedDays === 'string' ? Number(editedDays) : editedDays;
  const days = editedDays === undefined ? (project.retentionDays?.toString() ?? null) : editedDays;
  const mayDeleteFiles =
    project.storedFiles > 0 &&
    typeof retentionDays === 'number' &&
    retentionDays < (project.retentionDays ?? Infinity);

  const save = useWorkspaceMutation(
    (api) => api.patch(`/projects/${project.id}`, { ...others, retentionDays }),
    {
      success: 'Settings saved',
    },
  );
  const submit = (): Promise<unknown> => save.mutateAsync(undefined, { onSuccess: () => setEdits({}) });

  const footer = (
    <>
      {Object.keys(edits).length > 0 && <span className="mr-auto text-muted">Unsaved changes</span>}
      <Button type="submit" form={formId} variant="primary" loading={save.isPending}>
        Save changes
      </Button>
    </>
  );
  return (
    <Card title="Settings" footer={footer}>
      <Form
        id={formId}
        error={save.error}
        onSubmit={() =>
          mayDeleteFiles ? setConfirming(true) : save.mutate(undefined, { onSuccess: () => setEdits({}) })
        }
      >
        <TextField
          label="Name"
          name="name"
          required
          maxLength={100}
          autoComplete="off"
          value={edits.name ?? project.name}
          onChange={(name) => edit({ name })}
        />
        <OriginsField
          value={edits.uploadCorsOrigins ?? project.uploadCorsOrigins}
          onChange={(uploadCorsOrigins) => edit({ uploadCorsOrigins })}
        />
        <RadioCards
          label="Keep files"
          options={RETENTION_CHOICES}
          value={days === null ? 'always' : 'limited'}
          onChange={(choice) =>
            edit({ days: choice === 'always' ? null : String(project.retentionDays ?? 90) })
          }
        />
        {days !== null && (
          <TextField
            label="Days to keep"
            name="retentionDays"
            type="number"
            required
            min={1}
            max={36_500}
            className="max-w-40"
            value={days}
            onChange={(typed) => edit({ days: typed })}
          />
        )}
        <PublicCacheField
          saved={project.publicCacheSeconds}
          value={edits.publicCacheSeconds ?? project.publicCacheSeconds}
          onChange={(publicCacheSeconds) => edit({ publicCacheSeconds })}
        />
      </Form>
      {confirming && (
        <ConfirmDialog
          title={`Delete files after ${plural(Number(days), 'day')}?`}
          description="This applies to the files already in the project too. Those that are older will be deleted, and cannot be brought back."
          confirmLabel="Save and delete older files"
          onConfirm={submit}
          onClose={() => setConfirming(false)}
        />
      )}
    </Card>
  );
}
