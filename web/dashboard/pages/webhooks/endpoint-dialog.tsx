import type { ReactNode } from 'react';
import type { NewWebhook, Webhook, WebhookWithSecret } from '../../../../src/contract/dashboard/webhooks.ts';
import {
  Checkbox,
  CheckboxGroup,
  FieldGroup,
  FormDialog,
  QueryBoundary,
  SHOWN_ONCE,
  TextField,
  UNSAVED_CHANGES,
} from '../../../ui/index.ts';
import { changesTo, useEdits, useProjects, useWorkspaceMutation } from '../../api/index.ts';
import { EVENTS, keysOf, SOURCES } from './choices.ts';
import { SecretDialog } from './secret-dialog.tsx';

type Draft = Required<NewWebhook>;

const BLANK: Draft = {
  url: '',
  description: '',
  events: keysOf(EVENTS).filter((type) => type !== 'upload.failed'),
  sources: keysOf(SOURCES),
  projectIds: null,
};

const LABELS = {
  url: 'the URL',
  description: 'the description',
  events: 'the events',
  sources: 'the sources',
  projectIds: 'the projects',
};

function draftOf({ url, description, events, sources, projectIds }: Draft): Draft {
  return { url, description, events, sources, projectIds };
}

export function AddEndpoint({
  onClose,
  onAdded,
}: {
  onClose: () => void;
  onAdded: (webhook: Webhook) => void;
}): ReactNode {
  const { draft, change, isEdited } = useEdits(BLANK, draftOf, LABELS);
  const create = useWorkspaceMutation((api) => api.post<WebhookWithSecret>('/webhooks', draft));
  const { data } = create;
  if (data) return <SecretDialog secret={data.secret} onClose={() => onAdded(data.webhook)} />;
  return (
    <FormDialog
      size="lg"
      title="Add endpoint"
      submitLabel="Add endpoint"
      warning={create.isPending ? SHOWN_ONCE : isEdited && UNSAVED_CHANGES}
      onClose={onClose}
      onSubmit={() => create.mutate()}
      pending={create.isPending}
      error={create.error}
    >
      <EndpointFields draft={draft} change={change} />
    </FormDialog>
  );
}

export function EditEndpoint({ webhook, onClose }: { webhook: Webhook; onClose: () => void }): ReactNode {
  const edits = useEdits(webhook, draftOf, LABELS);
  const save = useWorkspaceMutation(
    (api) => edits.save((draft, saved) => api.patch(`/webhooks/${webhook.id}`, changesTo(saved, draft))),
    { success: 'Endpoint saved', onSuccess: onClose },
  );
  return (
    <FormDialog
      size="lg"
      title="Edit endpoint"
      submitLabel="Save"
      warning={edits.isEdited && UNSAVED_CHANGES}
      onClose={onClose}
      onSubmit={() => save.mutate()}
      pending={save.isPending}
      error={save.error}
    >
      <EndpointFields draft={edits.draft} change={edits.change} />
    </FormDialog>
  );
}

function EndpointFields({
  draft,
  change,
}: {
  draft: Draft;
  change: (changes: Partial<Draft>) => void;
}): ReactNode {
  const projects = useProjects();
  const { url, description, events, sources, projectIds } = draft;
  return (
    <>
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
    </>
  );
}
