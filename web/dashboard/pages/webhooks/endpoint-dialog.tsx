import { type ReactNode, useState } from 'react';
import type { NewWebhook, Webhook } from '../../../../src/contract/dashboard/webhooks.ts';
import {
  Checkbox,
  CheckboxGroup,
  FieldGroup,
  FormDialog,
  QueryBoundary,
  TextField,
} from '../../../ui/index.ts';
import { useProjects } from '../../api/index.ts';
import { EVENTS, keysOf, SOURCES } from './choices.ts';

export type Draft = Required<NewWebhook>;

interface EndpointDialogProps {
  onClose: () => void;
  /** Absent for a new one. */
  webhook?: Webhook;
  save: { mutate: (draft: Draft) => void; isPending: boolean; error: unknown };
}

const BLANK: Draft = {
  url: '',
  description: '',
  events: keysOf(EVENTS).filter((type) => type !== 'upload.failed'),
  sources: keysOf(SOURCES),
  projectIds: null,
};

export function EndpointDialog({ webhook, save, onClose }: EndpointDialogProps): ReactNode {
  const projects = useProjects();
  const [{ url, description, events, sources, projectIds }, setDraft] = useState<Draft>(webhook ?? BLANK);
  const change = (changes: Partial<Draft>): void => setDraft((draft) => ({ ...draft, ...changes }));
  return (
    <FormDialog
      size="lg"
      title={webhook ? 'Edit endpoint' : 'Add endpoint'}
      submitLabel={webhook ? 'Save' : 'Add endpoint'}
      onClose={onClose}
      onSubmit={() => save.mutate({ url, description, events, sources, projectIds })}
      pending={save.isPending}
      error={save.error}
    >
      <TextField
        label="URL"
        name="url"
        type="url"
        required
        autoComplete="off"
        placeholder="https://app.example.com/webhooks/stowage"
        value={url}
        onChange={(url) => change({ url })}
      />
      <TextField
        label="Description"
        name="description"
        optional
        maxLength={200}
        autoComplete="off"
        value={description}
        onChange={(description) => change({ description })}
      />
      <CheckboxGroup
        label="Events"
        name="events"
        columns={2}
        options={keysOf(EVENTS).map((type) => ({ value: type, label: type, description: EVENTS[type] }))}
        value={events}
        onChange={(events) => change({ events })}
      />
      <div className="grid gap-x-2.5 gap-y-4 sm:grid-cols-2">
        <CheckboxGroup
          label="For files that came through"
          name="sources"
          options={keysOf(SOURCES).map((source) => ({ value: source, label: SOURCES[source] }))}
          value={sources}
          onChange={(sources) => change({ sources })}
        />
        <div className="min-w-0 space-y-2.5">
          <FieldGroup label="And are in">
            <Checkbox
              label="All projects"
              checked={projectIds === null}
              onChange={(all) => change({ projectIds: all ? null : [] })}
            />
          </FieldGroup>
          {projectIds && (
            <QueryBoundary
              query={projects}
              empty={<p className="text-muted">This workspace has no projects yet.</p>}
            >
              {(all) => (
                <CheckboxGroup
                  label="Projects"
                  hideLabel
                  name="projectIds"
                  className="ml-6.5"
                  options={all.map(({ id, name }) => ({ value: id, label: name }))}
                  value={projectIds}
                  onChange={(projectIds) => change({ projectIds })}
                />
              )}
            </QueryBoundary>
          )}
        </div>
      </div>
    </FormDialog>
  );
}
