import type { ReactNode } from 'react';
import { formatLimit, LIMIT_NAMES, LIMITS } from '../../../../src/contract/dashboard/limit-labels.ts';
import type { Plan } from '../../../../src/contract/dashboard/plans.ts';
import type { WorkspacePlan } from '../../../../src/contract/dashboard/usage.ts';
import { withOverrides } from '../../../../src/contract/plans.ts';
import {
  FieldGroup,
  FormDialog,
  formatCount,
  QueryBoundary,
  RadioCards,
  RequestError,
  TextField,
  UNSAVED_CHANGES,
} from '../../../ui/index.ts';
import { api, changesTo, refreshMe, useEdits, usePlans, useWorkspaceMutation } from '../../api/index.ts';
import { type OverrideTexts, overridesToTexts, textsToOverrides } from './override-text.ts';

function toOption({ name, label, limits: { monthlyUploads } }: Plan): {
  value: string;
  label: string;
  description: string;
} {
  const description =
    monthlyUploads === null ? 'No monthly limit' : `${formatCount(monthlyUploads)} uploads a month`;
  return { value: name, label, description };
}

const LABELS = {
  plan: 'the plan',
  ...(Object.fromEntries(
    LIMIT_NAMES.map((name) => [name, LIMITS[name].label.toLowerCase()]),
  ) as OverrideTexts),
};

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
  const plans = usePlans();
  const chosen = plans.data?.find(({ name }) => name === draft.plan);
  const limits = chosen && withOverrides(chosen.limits, textsToOverrides(draft).overrides);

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
      description="New limits apply to the next upload. Files already stored are never removed."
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
      <FieldGroup label="Overrides">
        <p className="-mt-1 mb-3 text-muted">
          Leave a field empty to follow the plan, or type a number, a size such as 2 GB, or “unlimited”.
        </p>
        <div className="grid gap-4 sm:grid-cols-3">
          {LIMIT_NAMES.map((name) => (
            <TextField
              key={name}
              label={LIMITS[name].label}
              name={`overrides.${name}`}
              autoComplete="off"
              placeholder={limits && formatLimit(name, limits[name])}
              value={draft[name]}
              onChange={(text) => edits.change({ [name]: text })}
            />
          ))}
        </div>
      </FieldGroup>
    </FormDialog>
  );
}
