import type { Usage } from '../../../../../src/contract/dashboard/usage.ts';
import { LARGEST_FILE_SIZE } from '../../../../../src/contract/plans.ts';
import { useWorkspaceQuery } from '../../../api/index.ts';

/** The largest file that the workspace's plan takes, in bytes. */
export function usePlanFileSize(): number {
  return useWorkspaceQuery<{ usage: Usage }>('/usage').data?.usage.limits.maxFileSize ?? LARGEST_FILE_SIZE;
}
