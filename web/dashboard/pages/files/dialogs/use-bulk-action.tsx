import type { UseMutationResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Progress, toast, useAction } from '../../../../ui/index.ts';
import { type Api, refreshWorkspace, useWorkspace } from '../../../api/index.ts';
import { type Chosen, describeOutcome, type Outcome, sizeOf } from '../chosen.ts';

/** A dialog's change to what was chosen, and a bar for when that takes many requests. */
export function useBulkAction(
  chosen: Chosen,
  verb: string,
  apply: (api: Api, onProgress: (handled: number) => void) => Promise<Outcome>,
): [UseMutationResult<Outcome, Error, void>, ReactNode] {
  const { id, api } = useWorkspace();
  const [handled, setHandled] = useState(0);
  const action = useAction<Outcome, void>({
    // After a failure too, since some may have changed before it.
    mutationFn: () => apply(api, setHandled).finally(() => refreshWorkspace(id)),
    onSuccess: (outcome) => toast.success(describeOutcome(outcome, verb)),
  });
  const isUnderWay = action.isPending && handled > 0 && handled < sizeOf(chosen);
  return [action, isUnderWay && <Progress label={`${verb} so far`} value={handled} max={sizeOf(chosen)} />];
}
