import { type ReactNode, useId, useState } from 'react';
import type { ProjectSummary } from '../../../../src/contract/dashboard/projects.ts';
import {
  Button,
  Card,
  ConfirmDialog,
  Form,
  plural,
  RadioCards,
  TextField,
  UNSAVED_CHANGES,
  useLeaveWarning,
} from '../../../ui/index.ts';
import { changesTo, useEdits, useWorkspaceMutation } from '../../api/index.ts';
import { ExtensionsField } from './extensions-field.tsx';
import { OriginsField } from './origins-field.tsx';
import { PublicCacheField } from './public-cache-field.tsx';
import { StripImagesField } from './strip-images-field.tsx';

interface Draft {
  name: string;
  uploadCorsOrigins: string[];
  extraExtensions: string[];
  publicCacheSeconds: number;
  stripPublicImages: boolean;
  /** As typed; null keeps files until they are deleted. */
  days: string | null;
}

const LABELS = {
  name: 'the name',
  uploadCorsOrigins: 'the allowed origins',
  extraExtensions: 'the extra file types',
  publicCacheSeconds: 'the time that caches keep public files',
  stripPublicImages: 'whether public images keep their metadata',
  days: 'the days to keep files',
};

function draftOf({
  name,
  uploadCorsOrigins,
  extraExtensions,
  publicCacheSeconds,
  stripPublicImages,
  retentionDays,
}: ProjectSummary): Draft {
  return {
    name,
    uploadCorsOrigins,
    extraExtensions,
    publicCacheSeconds,
    stripPublicImages,
    days: retentionDays?.toString() ?? null,
  };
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
  const edits = useEdits(project, draftOf, LABELS);
  const { draft, change: edit } = edits;
  const { days } = draft;
  const [confirming, setConfirming] = useState(false);
  const mayDeleteFiles =
    project.storedFiles > 0 && days !== null && Number(days) < (project.retentionDays ?? Infinity);
  useLeaveWarning(edits.isEdited && UNSAVED_CHANGES);

  const save = useWorkspaceMutation(
    (api) =>
      edits.save(({ days, ...others }, saved) =>
        api.patch(
          `/projects/${project.id}`,
          changesTo(saved, { ...others, retentionDays: days === null ? null : Number(days) }),
        ),
      ),
    { success: 'Settings saved' },
  );
  const submit = (): Promise<unknown> => save.mutateAsync(undefined, { onSuccess: edits.settle });

  const footer = (
    <>
      {edits.isEdited && <span className="mr-auto text-muted">Unsaved changes</span>}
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
          mayDeleteFiles ? setConfirming(true) : save.mutate(undefined, { onSuccess: edits.settle })
        }
      >
        <TextField
          label="Name"
          name="name"
          required
          maxLength={100}
          autoComplete="off"
          value={draft.name}
          onChange={(name) => edit({ name })}
        />
        <OriginsField
          value={draft.uploadCorsOrigins}
          onChange={(uploadCorsOrigins) => edit({ uploadCorsOrigins })}
        />
        <ExtensionsField
          value={draft.extraExtensions}
          onChange={(extraExtensions) => edit({ extraExtensions })}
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
          value={draft.publicCacheSeconds}
          onChange={(publicCacheSeconds) => edit({ publicCacheSeconds })}
        />
        <StripImagesField
          project={project}
          value={draft.stripPublicImages}
          onChange={(stripPublicImages) => edit({ stripPublicImages })}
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
