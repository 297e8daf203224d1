import { type ReactNode, useEffect, useState } from 'react';
import type { ProjectSummary } from '../../../../src/contract/dashboard/projects.ts';
import {
  GRAVITIES,
  IMAGE_FORMATS,
  MAX_PAGE,
  MAX_SIDE,
  PRESET_NAME,
  PRESET_NAME_RULE,
} from '../../../../src/contract/pictures.ts';
import { FormDialog, RequestError, Select, TextField, UNSAVED_CHANGES } from '../../../ui/index.ts';
import { changesTo, useEdits, useWorkspaceMutation } from '../../api/index.ts';
import { PresetExample, type Sample } from './preset-example.tsx';
import { FORMAT_LABELS, fieldsOf, type PresetFields, presetOf } from './presets.ts';

/** Each example costs the server a decoding, so typing must pause first. */
const PAUSE_MS = 400;

const MOST = { width: MAX_SIDE, height: MAX_SIDE, quality: 100, page: MAX_PAGE };
type NumberName = keyof typeof MOST;

const LABELS = {
  name: 'the name',
  width: 'the width',
  height: 'the height',
  fit: 'the fit',
  gravity: 'the part to keep',
  format: 'the format',
  quality: 'the quality',
  page: 'the page',
};

const FITS = [
  { value: 'inside', label: 'Whole picture' },
  { value: 'cover', label: 'Crop to fill' },
] as const;

const GRAVITY_LABELS: Record<PresetFields['gravity'], string> = {
  center: 'The middle',
  attention: 'The subject',
  top: 'The top',
  bottom: 'The bottom',
  left: 'The left',
  right: 'The right',
};

function isInRange(fields: PresetFields): boolean {
  return Object.entries(MOST).every(([name, most]) => {
    const typed = fields[name as NumberName];
    return typed === '' || (/^\d+$/.test(typed) && Number(typed) >= 1 && Number(typed) <= most);
  });
}

/** The last valid fields at which typing paused. */
function useSettled(fields: PresetFields): PresetFields {
  const [settled, setSettled] = useState(fields);
  const text = isInRange(fields) && JSON.stringify(fields);
  useEffect(() => {
    if (!text) return;
    const timer = setTimeout(() => setSettled(JSON.parse(text)), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

function refuseName(message: string): never {
  throw new RequestError(message, 400, null, [{ field: 'name', message }]);
}

interface PresetDialogProps {
  project: ProjectSummary;
  /** Of the preset to edit. Without it, one is added. */
  name?: string;
  sample: Sample | null | undefined;
  onSaved: (name: string) => void;
  onClose: () => void;
}

export function PresetDialog({ project, name, sample, onSaved, onClose }: PresetDialogProps): ReactNode {
  // It stands in if somebody removes the preset meanwhile.
  const [opened] = useState(name ? project.imagePresets[name] : undefined);
  const edits = useEdits(
    project,
    ({ imagePresets }) => ({ name: name ?? '', ...fieldsOf((name && imagePresets[name]) || opened || {}) }),
    LABELS,
  );
  const { draft, change } = edits;
  const shown = useSettled(draft);

  const save = useWorkspaceMutation(
    (api) =>
      edits.save(async (wanted, saved) => {
        if (!PRESET_NAME.test(wanted.name)) refuseName(`${PRESET_NAME_RULE}.`);
        const others = Object.entries(saved.imagePresets).filter(([other]) => other !== name);
        if (others.some(([other]) => other === wanted.name)) refuseName('Another preset has this name.');
        const imagePresets = Object.fromEntries([...others, [wanted.name, presetOf(wanted)]]);
        await api.patch(`/projects/${project.id}`, changesTo(saved, { imagePresets }));
        return wanted.name;
      }),
    { success: 'Preset saved' },
  );
  function finish(savedName: string): void {
    onSaved(savedName);
    onClose();
  }

  const numberField = (field: NumberName, label: string, placeholder: string): ReactNode => (
    <TextField
      label={label}
      type="number"
      min={1}
      max={MOST[field]}
      placeholder={placeholder}
      value={draft[field]}
      onChange={(typed) => change({ [field]: typed })}
    />
  );
  const crops = draft.fit === 'cover';
  return (
    <FormDialog
      size={sample ? 'xl' : 'md'}
      title={name ? 'Edit preset' : 'New preset'}
      submitLabel="Save preset"
      warning={edits.isEdited && UNSAVED_CHANGES}
      pending={save.isPending}
      error={save.error}
      onSubmit={() => save.mutate(undefined, { onSuccess: finish })}
      onClose={onClose}
    >
      <div className={sample ? 'grid items-start gap-6 md:grid-cols-2' : undefined}>
        <div className="grid grid-cols-2 gap-x-3 gap-y-4">
          <TextField
            label="Name"
            name="name"
            required
            maxLength={40}
            autoComplete="off"
            autoCapitalize="none"
            className="col-span-2"
            hint={
              name && draft.name !== name
                ? `URLs with ?preset=${name} will stop working.`
                : `It goes in URLs, as ?preset=${draft.name || 'card'}.`
            }
            value={draft.name}
            onChange={(typed) => {
              if (save.isError) save.reset();
              change({ name: typed.trim() });
            }}
          />
          {numberField('width', 'Width', 'Any')}
          {numberField('height', 'Height', 'Any')}
          <Select
            label="Fit"
            options={FITS}
            hint={crops && !(draft.width && draft.height) && 'Cropping needs a width and a height.'}
            value={draft.fit}
            onChange={(fit) => change({ fit })}
          />
          <Select
            label="Part to keep"
            options={GRAVITIES.map((value) => ({ value, label: GRAVITY_LABELS[value] }))}
            disabled={!crops}
            value={draft.gravity}
            onChange={(gravity) => change({ gravity })}
          />
          <Select
            label="Format"
            className="col-span-2"
            options={IMAGE_FORMATS.map((value) => ({ value, label: FORMAT_LABELS[value] ?? value }))}
            value={draft.format}
            onChange={(format) => change({ format })}
          />
          {numberField('quality', 'Quality, 1 to 100', 'Default')}
          {numberField('page', 'Page of a PDF', 'First')}
        </div>
        {sample && (
          <div className="min-w-0">
            <PresetExample sample={sample} preset={presetOf(shown)} />
          </div>
        )}
      </div>
    </FormDialog>
  );
}
