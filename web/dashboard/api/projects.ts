import type { UseQueryResult } from '@tanstack/react-query';
import type { ProjectSummary } from '../../../src/contract/dashboard/projects.ts';
import { tellApart } from '../../ui/index.ts';
import { useWholeList } from './queries.ts';

/** Every project of the workspace, under names that differ. */
export function useProjects(): UseQueryResult<ProjectSummary[]> {
  return useWholeList<ProjectSummary>('/projects', { select: tellApart });
}
