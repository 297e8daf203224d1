import type { ReactNode } from 'react';
import type { Plan } from '../../../../src/contract/dashboard/plans.ts';
import type { WorkspacePlan } from '../../../../src/contract/dashboard/usage.ts';
import {
  FormDialog,
  formatCount,
  QueryBoundary,
  RadioCards,
  RequestError,
  UNSAVED_CHANGES,
} from '../../../ui/index.ts';
import {
  api,
  changesTo,
  refreshMe,
  useEdits,
  useMe,
  usePlans,
  useWorkspaceMutation,
} from '../../api/index.ts';
import { LimitFields } from './limit-fields.tsx';
import { LIMIT_LABELS, overridesToTexts, textsToOverrides } from './override-text.ts';

function toOption({ name, label, limits: { monthlyUploads } }: Plan): {
  value: string;
  label: string;
  description: string;
} {
  const description =
    monthlyUploads === null ? 'No monthly limit' : `${formatCount(monthlyUploads)} uploads a month`;
  return { value: name, label, description };
}

const LABELS = { plan: 'the plan', ...LIMIT_LABELS };

interface PlanDialogProps {
  workspace: Pick<WorkspacePlan, 'id' | 'name' | 'plan' | 'overrides'>;
  onClose: () => void;
}

export function PlanDialog({ workspace, onClose }: PlanDialogProps): ReactNode {
  const edits = useEdits(
    workspace,
    ({ plan, overrides }) => ({ plan, ...overridesToTexts(overrides) }),
    LABELS,
  );
  const { draft } = edits;
  const { payments } = useMe().instance;
  const plans = usePlans();
  const chosen = plans.data?.find(({ name }) => name === draft.plan);

  const save = useWorkspaceMutation(
    () =>
      edits.save(async (wanted, saved) => {
        const { overrides, problems } = textsToOverrides(wanted);
        if (problems.length > 0)
          throw new RequestError('Check the overrides.', 400, 'VALIDATION_ERROR', problems);
        await api.patch(
          `/admin/workspaces/${workspace.id}`,
          changesTo(saved, { plan: wanted.plan, overrides }),
        );
        await refreshMe();
      }),
    { success: 'Plan saved', onSuccess: onClose },
  );

  return (
    <FormDialog
      size="lg"
      title={`Plan for ${workspace.name}`}
      description={`New limits apply to the next upload. Files already stored are never removed.${payments ? ' A subscription goes on being charged as before.' : ''}`}
      submitLabel="Save plan"
      onClose={onClose}
      onSubmit={() => save.mutate()}
      warning={edits.isEdited && UNSAVED_CHANGES}
      pending={save.isPending}
      error={save.error}
    >
      <QueryBoundary query={plans}>
        {(all) => (
          <RadioCards
            label="Plan"
            name="plan"
            options={all.map(toOption)}
            value={draft.plan}
            onChange={(plan) => edits.change({ plan })}
          />
        )}
      </QueryBoundary>
      <LimitFields
        label="Overrides"
        member="overrides"
        base={chosen?.limits}
        texts={draft}
        onChange={edits.change}
      >
        Leave a field empty to follow the plan, or type a number, a size such as 2 GB, or “unlimited”.
      </LimitFields>
    </FormDialog>
  );
}
