import { type ReactNode, useState } from 'react';
import type { WorkspacePlan } from '../../../../src/contract/dashboard/usage.ts';
import { limitsOf, PLAN_NAMES } from '../../../../src/contract/plans.ts';
import {
  capitalize,
  FieldGroup,
  FormDialog,
  formatCount,
  RadioCards,
  RequestError,
  TextField,
} from '../../../ui/index.ts';
import { api, refreshMe, useWorkspaceMutation } from '../../api/index.ts';
import { formatLimit, LIMIT_NAMES, LIMITS } from './limits.ts';
import { overridesToTexts, textsToOverrides } from './override-text.ts';

const PLANS = PLAN_NAMES.map((plan) => {
  const { monthlyUploads } = limitsOf(plan);
  const description =
    monthlyUploads === null ? 'No monthly limit' : `${formatCount(monthlyUploads)} uploads a month`;
  return { value: plan, label: capitalize(plan), description };
});

interface PlanDialogProps {
  workspace: Pick<WorkspacePlan, 'id' | 'name' | 'plan' | 'overrides'>;
  onClose: () => void;
}

export function PlanDialog({ workspace, onClose }: PlanDialogProps): ReactNode {
  const [plan, setPlan] = useState(workspace.plan);
  const [texts, setTexts] = useState(() => overridesToTexts(workspace.overrides));
  const { overrides, problems } = textsToOverrides(texts);
  const limits = limitsOf(plan, overrides);

  const save = useWorkspaceMutation(
    async () => {
      if (problems.length > 0)
        throw new RequestError('Check the overrides.', 400, 'VALIDATION_ERROR', problems);
      await api.patch(`/admin/workspaces/${workspace.id}`, { plan, overrides });
      await refreshMe();
    },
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
      pending={save.isPending}
      error={save.error}
    >
      <RadioCards label="Plan" name="plan" options={PLANS} value={plan} onChange={setPlan} />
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
              placeholder={formatLimit(name, limits[name])}
              value={texts[name]}
              onChange={(text) => setTexts({ ...texts, [name]: text })}
            />
          ))}
        </div>
      </FieldGroup>
    </FormDialog>
  );
}
