// The projects that a key or a token may see: null for all of them.
import type { ReactNode } from 'react';
import { CheckboxGroup, QueryBoundary, RadioCards } from '../../../ui/index.ts';
import { useProjects } from '../../api/index.ts';

const SCOPES = [
  { value: 'all', label: 'All projects', description: 'Including those made later.' },
  { value: 'some', label: 'Chosen projects', description: 'It cannot see the others.' },
] as const;

interface ScopeFieldProps {
  value: string[] | null;
  onChange: (projectIds: string[] | null) => void;
  /** Shown once projects are being chosen. */
  hint?: string;
}

export function ScopeField({ value, onChange, hint }: ScopeFieldProps): ReactNode {
  const projects = useProjects();
  return (
    <>
      <RadioCards
        label="Scope"
        options={SCOPES}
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
  if (!projects) return 'Chosen projects';
  const names = projects.filter(({ id }) => projectIds.includes(id)).map(({ name }) => name);
  return names.join(', ') || 'Only deleted projects';
}
