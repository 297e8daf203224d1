import type { UseQueryResult } from '@tanstack/react-query';
import type { ProjectSummary } from '../../../src/contract/dashboard/projects.ts';
import { useWholeList } from './queries.ts';

/** Every project of the workspace. */
export function useProjects(): UseQueryResult<ProjectSummary[]> {
  return useWholeList('/projects');
}
