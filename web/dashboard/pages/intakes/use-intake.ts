import type { UseMutationResult, UseQueryResult } from '@tanstack/react-query';
import type { Intake } from '../../../../src/contract/intakes/intake.ts';
import { formatCount } from '../../../ui/index.ts';
import { useWorkspaceMutation, useWorkspaceQuery } from '../../api/index.ts';

/** How often an open inbox looks for news. */
export const REFRESH_MS = 10_000;

export interface IntakeReply {
  intake: Intake;
}

export function useIntake(intakeId: string): UseQueryResult<IntakeReply> {
  return useWorkspaceQuery<IntakeReply>(`/intakes/${encodeURIComponent(intakeId)}`, undefined, {
    refetchOnMount: 'always',
    refetchInterval: ({ state }) => state.data !== undefined && REFRESH_MS,
  });
}

export function useStatusChange(
  intake: Intake,
  action: 'activate' | 'disable',
): UseMutationResult<unknown, Error, void> {
  return useWorkspaceMutation((api) => api.post(`/intakes/${intake.id}/${action}`), {
    success: action === 'activate' ? 'The link is open' : 'The link is closed',
    toastError: true,
  });
}

export function canActivate({ status }: Intake): boolean {
  return status === 'draft' || status === 'disabled';
}

/** The submitted ones that are in the inbox. */
export function keptCount({ submissionCount, erasedSubmissionCount }: Intake): number {
  return submissionCount - erasedSubmissionCount;
}

export function describeCount(intake: Intake): string {
  const erased = intake.erasedSubmissionCount;
  return formatCount(keptCount(intake)) + (erased > 0 ? ` (${formatCount(erased)} erased)` : '');
}
