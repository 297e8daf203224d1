import type { UseQueryResult } from '@tanstack/react-query';
import { useWholeList } from './queries.ts';

export function useProjects(): UseQueryResult<{ id: string; name: string }[]> {
  return useWholeList('/projects');
}
