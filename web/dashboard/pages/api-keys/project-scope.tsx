// The projects that a key, a token or a member may see: null for all of them.
import type { ReactNode } from 'react';
import { CheckboxGroup, QueryBoundary, RadioCards } from '../../../ui/index.ts';
import { useProjects, useWorkspace } from '../../api/index.ts';

const ALL = { value: 'all', label: 'All projects', description: 'Including those made later.' };
const ALL_OWN = {
  value: 'all',
  label: 'All your projects',
  description: 'Including those you are given later.',
};
const SOME = { value: 'some', label: 'Chosen projects', description: 'The others stay hidden.' };

interface ScopeFieldProps {
  value: string[] | null;
  onChange: (projectIds: string[] | null) => void;
  /** Shown once projects are being chosen. */
  hint?: string;
}

export function ScopeField({ value, onChange, hint }: ScopeFieldProps): ReactNode {
  const projects = useProjects();
  const isLimited = useWorkspace().projectIds !== null;
  return (
    <>
      <RadioCards
        label="Scope"
        options={[isLimited ? ALL_OWN : ALL, SOME]}
        value={value ? 'some' : 'all'}
        onChange={(scope) => onChange(scope === 'some' ? [] : null)}
      />
      {value && (
        <QueryBoundary
          query={projects}
          empty={<p className="text-muted">This workspace has no projects yet.</p>}
        >
          {(all) => (
            <CheckboxGroup
              label="Projects"
              name="projectIds"
              hint={hint}
              columns={2}
              options={all.map(({ id, name }) => ({ value: id, label: name }))}
              value={value}
              onChange={onChange}
            />
          )}
        </QueryBoundary>
      )}
    </>
  );
}

export function ScopeText({ projectIds }: { projectIds: string[] | null }): ReactNode {
  const projects = useProjects().data;
  if (projectIds === null) return 'All projects';
  if (projectIds.length === 0) return 'No project';
  if (!projects) return 'Chosen projects';
  const names = projects.filter(({ id }) => projectIds.includes(id)).map(({ name }) => name);
  return names.join(', ') || 'Only deleted projects';
}
