import type { Usage } from '../../../../../src/contract/dashboard/usage.ts';
import { LARGEST_FILE_SIZE } from '../../../../../src/contract/plans.ts';
import { useWorkspace, useWorkspaceQuery } from '../../../api/index.ts';

/** The largest file that the workspace's plan takes, in bytes. A member who is limited to projects cannot read the plan. */
export function usePlanFileSize(): number {
  const enabled = useWorkspace().canEverywhere('workspace:view');
  const query = useWorkspaceQuery<{ usage: Usage }>('/usage', undefined, { enabled });
  return query.data?.usage.limits.maxFileSize ?? LARGEST_FILE_SIZE;
}
