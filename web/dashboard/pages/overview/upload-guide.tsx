import { Link } from '@tanstack/react-router';
import { KeyRound, Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CreatedApiKey } from '../../../../src/contract/schemas/keys.ts';
import { Button, Card, CodeBlock, IconButton, QueryBoundary, Select, Tabs } from '../../../ui/index.ts';
import { useMe, useProjects, useWorkspace, useWorkspaceMutation } from '../../api/index.ts';
import { NewProjectDialog } from '../projects/new-project-dialog.tsx';
import { uploadSnippets } from './snippets.ts';
import { UploadWatch } from './upload-watch.tsx';

interface UploadGuideProps {
  /** Every upload that the workspace has completed. */
  uploads: number;
  onClose: () => void;
}

export function UploadGuide({ uploads, onClose }: UploadGuideProps): ReactNode {
  const { id: workspaceId, can } = useWorkspace();
  const { publicUrl } = useMe().instance;
  const projects = useProjects();
  const [chosenId, setChosenId] = useState('');
  const project = projects.data?.find(({ id }) => id === chosenId) ?? projects.data?.[0];
  const withoutCode = can('file:manage') && (
    <>
      No code to write?{' '}
      <Link to="/w/$workspaceId/files" params={{ workspaceId }} className="link">
        Drop files in
      </Link>
      , or{' '}
      <Link to="/w/$workspaceId/intakes" params={{ workspaceId }} className="link">
        collect them with an intake
      </Link>
      .
    </>
  );
  return (
    <Card
      title={uploads === 0 ? 'Upload your first file' : 'Upload from your code'}
      description={withoutCode}
      actions={uploads > 0 && <IconButton icon={X} label="Hide the guide" onClick={onClose} />}
    >
      <QueryBoundary query={projects} empty={<FirstProject />}>
        {(all) =>
          project && (
            <ol>
              <Step number={1} title="Choose a project">
                <Select
                  hideLabel
                  label="Project"
                  className="max-w-xs"
                  options={all.map(({ id, name }) => ({ value: id, label: name }))}
                  value={project.id}
                  onChange={setChosenId}
                />
              </Step>
              <Step number={2} title="Get an API key">
                <KeyStep />
              </Step>
              <Step number={3} title="Send a file">
                <Tabs
                  label="Language"
                  tabs={uploadSnippets(publicUrl, project.id).map(({ language, label, code }) => ({
                    value: language,
                    label: language,
                    content: <CodeBlock label={label} code={code} />,
                  }))}
                />
                <UploadWatch uploads={uploads} projectId={project.id} />
              </Step>
            </ol>
          )
        }
      </QueryBoundary>
    </Card>
  );
}

function Step({
  number,
  title,
  children,
}: {
  number: number;
  title: string;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="relative ml-3 border-l pb-6 pl-6 last:border-transparent last:pb-0">
      <span
        aria-hidden="true"
        className="absolute -left-3 grid size-6 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent ring-4 ring-surface"
      >
        {number}
      </span>
      <h3 className="mb-2 leading-6 font-medium">{title}</h3>
      {children}
    </li>
  );
}

function FirstProject(): ReactNode {
  const [creating, setCreating] = useState(false);
  if (!useWorkspace().can('project:manage'))
    return <p>Files belong to a project. Ask an admin to create one.</p>;
  return (
    <>
      <p className="mb-3">Files belong to a project, so start with one.</p>
      <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
        New project
      </Button>
      {creating && <NewProjectDialog onClose={() => setCreating(false)} />}
    </>
  );
}

function KeyStep(): ReactNode {
  const manages = useWorkspace().can('key:manage');
  const create = useWorkspaceMutation(
    (api) =>
      api.post<CreatedApiKey>('/api-keys', {
        name: 'Quick start',
        permissions: ['files.read', 'files.write'],
      }),
    { toastError: true },
  );
  if (create.data) {
    return (
      <CodeBlock
        wrap
        label="Shown only now. Paste into a terminal"
        code={`export STOWAGE_API_KEY=${create.data.key}`}
      />
    );
  }
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
      {manages && (
        <Button variant="primary" icon={KeyRound} loading={create.isPending} onClick={() => create.mutate()}>
          Create a key
        </Button>
      )}
      <p className="text-muted">
        {manages ? 'Or put one that you have' : 'Ask an admin for one, and put it'} in{' '}
        <code className="inline-code">STOWAGE_API_KEY</code>.
      </p>
    </div>
  );
}
