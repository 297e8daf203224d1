import { Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProjectSummary } from '../../../../src/contract/dashboard/projects.ts';
import { MAX_PRESETS } from '../../../../src/contract/pictures.ts';
import { Button, Card, ConfirmDialog, CopyField, IconButton, Select } from '../../../ui/index.ts';
import { changesTo, useMe, useWorkspace, useWorkspaceMutation } from '../../api/index.ts';
import { describeCacheTime } from './cache-time.ts';
import { PresetDialog } from './preset-dialog.tsx';
import { PresetExample, type Sample, useSample } from './preset-example.tsx';
import { describePreset } from './presets.ts';

/** The example for a project that has no preset yet. */
const PLAIN = { width: 640 };

type Task = { kind: 'edit'; name?: string } | { kind: 'remove'; name: string };

interface ExampleProps {
  project: ProjectSummary;
  sample: Sample;
  chosen: string | undefined;
  onChoose: (name: string) => void;
}

function Example({ project, sample, chosen, onChoose }: ExampleProps): ReactNode {
  const { cdnUrl } = useMe().instance;
  const { imagePresets, publicCacheSeconds } = project;
  const names = Object.keys(imagePresets).sort();
  const name = names.find((other) => other === chosen) ?? names[0];
  const cached =
    publicCacheSeconds === 0
      ? 'Caches do not keep it.'
      : `Caches may keep it for ${describeCacheTime(publicCacheSeconds)}, so a change to a preset can take that long to show.`;
  return (
    <div className="space-y-4">
      {name ? (
        <Select
          label="Example"
          className="max-w-60"
          options={names.map((value) => ({ value, label: value }))}
          value={name}
          onChange={onChoose}
        />
      ) : (
        <p className="text-muted">
          There are no presets yet. Without one, a public URL can still ask for a width, like this:
        </p>
      )}
      <PresetExample sample={sample} preset={(name && imagePresets[name]) || PLAIN} />
      <CopyField
        label="Public URL"
        value={`${cdnUrl}/v1/public/${sample.file.id}?${name ? `preset=${name}` : `width=${PLAIN.width}`}`}
        hint={sample.file.isPublic ? cached : 'This image is private. The URL works once it is public.'}
      />
    </div>
  );
}

function RemoveDialog(props: { project: ProjectSummary; name: string; onClose: () => void }): ReactNode {
  const { project, name, onClose } = props;
  const imagePresets = Object.fromEntries(
    Object.entries(project.imagePresets).filter(([other]) => other !== name),
  );
  const remove = useWorkspaceMutation(
    (api) => api.patch(`/projects/${project.id}`, changesTo(project, { imagePresets })),
    { success: 'Preset removed' },
  );
  return (
    <ConfirmDialog
      title={`Remove the preset “${name}”?`}
      description={`URLs with ?preset=${name} will stop working, and so will uploads that name it in their transform.`}
      confirmLabel="Remove preset"
      onConfirm={() => remove.mutateAsync()}
      onClose={onClose}
    />
  );
}

export function ImagePresets({ project }: { project: ProjectSummary }): ReactNode {
  const manages = useWorkspace().can('project:manage');
  const sample = useSample(project.id);
  const [task, start] = useState<Task>();
  const [chosen, choose] = useState<string>();
  const close = (): void => start(undefined);
  const presets = Object.entries(project.imagePresets).sort(([a], [b]) => (a < b ? -1 : 1));
  const isFull = presets.length >= MAX_PRESETS;
  return (
    <Card
      flush
      title="Image presets"
      description={`Named sizes and formats, which a public URL serves without a signature.${isFull ? ` A project may have ${MAX_PRESETS}.` : ''}`}
      actions={
        manages && (
          <Button icon={Plus} disabled={isFull} onClick={() => start({ kind: 'edit' })}>
            New preset
          </Button>
        )
      }
    >
      <ul aria-label="Presets" className="divide-y border-b empty:hidden">
        {presets.map(([name, preset]) => (
          <li key={name} className="flex items-center gap-1 px-4 py-2.5 sm:px-5">
            <div className="min-w-0 flex-1">
              <p className="font-mono text-[0.8125rem] font-medium wrap-anywhere">{name}</p>
              <p className="text-[0.8125rem] text-muted">{describePreset(preset)}</p>
            </div>
            {manages && (
              <>
                <IconButton
                  icon={Pencil}
                  label={`Edit ${name}`}
                  onClick={() => start({ kind: 'edit', name })}
                />
                <IconButton
                  icon={Trash2}
                  label={`Remove ${name}`}
                  onClick={() => start({ kind: 'remove', name })}
                />
              </>
            )}
          </li>
        ))}
      </ul>
      <div className="p-4 empty:hidden sm:p-5">
        {sample && <Example project={project} sample={sample} chosen={chosen} onChoose={choose} />}
        {sample === null && (
          <p className="text-muted">Once the project has an image, an example shows here.</p>
        )}
      </div>
      {task?.kind === 'edit' && (
        <PresetDialog project={project} name={task.name} sample={sample} onSaved={choose} onClose={close} />
      )}
      {task?.kind === 'remove' && <RemoveDialog project={project} name={task.name} onClose={close} />}
    </Card>
  );
}
