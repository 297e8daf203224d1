import type { ReactNode } from 'react';
import { LIMIT_NAMES } from '../../../../src/contract/dashboard/limit-labels.ts';
import type { ListedPlan } from '../../../../src/contract/dashboard/plans.ts';
import { BASE_LIMITS, DEFAULT_PLAN, withOverrides } from '../../../../src/contract/plans.ts';
import { FormDialog, plural, RequestError, TextField, UNSAVED_CHANGES } from '../../../ui/index.ts';
import {
  api,
  changesTo,
  refreshMe,
  refreshPlans,
  useEdits,
  useMe,
  useWorkspaceMutation,
} from '../../api/index.ts';
import { LimitFields } from './limit-fields.tsx';
import { LIMIT_LABELS, type OverrideTexts, overridesToTexts, textsToOverrides } from './override-text.ts';

type Draft = OverrideTexts & Record<'name' | 'label' | 'stripePriceId', string>;

const BLANK: ListedPlan = {
  name: '',
  label: '',
  limits: BASE_LIMITS,
  stripePriceId: null,
  workspaceCount: 0,
};
const LABELS = { ...LIMIT_LABELS, name: 'the name', label: 'the label', stripePriceId: 'the price' };

/** A field is empty where the plan has what an empty field would give it. */
function toDraft({ name, label, limits, stripePriceId }: ListedPlan): Draft {
  const implied = {
    ...withOverrides(BASE_LIMITS, { monthlyUploads: limits.monthlyUploads }),
    monthlyUploads: null,
  };
  const stated = LIMIT_NAMES.filter((limit) => limits[limit] !== implied[limit]).map((limit) => [
    limit,
    limits[limit],
  ]);
  return { name, label, stripePriceId: stripePriceId ?? '', ...overridesToTexts(Object.fromEntries(stated)) };
}

/** Adds a plan, or edits the one given. */
export function PlanEditor({ plan, onClose }: { plan?: ListedPlan; onClose: () => void }): ReactNode {
  const { payments } = useMe().instance;
  const edits = useEdits(plan ?? BLANK, toDraft, LABELS);
  const { draft, change } = edits;

  const save = useWorkspaceMutation(
    () =>
      edits.save(async (wanted, saved) => {
        const { overrides, problems } = textsToOverrides(wanted, 'limits');
        if (problems.length > 0)
          throw new RequestError('Check the limits.', 400, 'VALIDATION_ERROR', problems);
        const limits = withOverrides(BASE_LIMITS, overrides);
        const fields = { label: wanted.label, limits, stripePriceId: wanted.stripePriceId.trim() || null };
        if (plan) await api.patch(`/admin/plans/${plan.name}`, changesTo(saved, fields));
        else await api.post('/admin/plans', { ...fields, name: wanted.name });
        await Promise.all([refreshPlans(), refreshMe()]);
      }),
    { success: plan ? 'Plan saved' : 'Plan added', onSuccess: onClose },
  );

  return (
    <FormDialog
      size="lg"
      title={plan ? `Edit the ${plan.label} plan` : 'New plan'}
      description={
        plan?.workspaceCount
          ? `New limits apply at once to ${plural(plan.workspaceCount, 'workspace')}. Files already stored are never removed or hidden.`
          : 'No workspace is on it yet.'
      }
      submitLabel={plan ? 'Save plan' : 'Add plan'}
      onClose={onClose}
      onSubmit={() => save.mutate()}
      warning={edits.isEdited && UNSAVED_CHANGES}
      pending={save.isPending}
      error={save.error}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="Label"
          name="label"
          required
          maxLength={100}
          autoComplete="off"
          hint="What people see, such as Team."
          value={draft.label}
          onChange={(label) => change({ label })}
        />
        <TextField
          label="Name"
          name="name"
          required
          disabled={plan !== undefined}
          maxLength={40}
          autoComplete="off"
          autoCapitalize="none"
          spellCheck={false}
          hint="For the API and commands. It never changes."
          value={draft.name}
          onChange={(name) => change({ name })}
        />
      </div>
      {payments && plan?.name !== DEFAULT_PLAN && (
        <TextField
          label="Stripe price"
          name="stripePriceId"
          autoComplete="off"
          spellCheck={false}
          placeholder="price_…"
          hint="The id of a recurring price. Without one, owners cannot buy this plan."
          value={draft.stripePriceId}
          onChange={(stripePriceId) => change({ stripePriceId })}
        />
      )}
      <LimitFields label="Limits" member="limits" base={BASE_LIMITS} texts={draft} onChange={change}>
        Type a number, a size such as 2 GB, or “unlimited”. An empty field means what it shows in grey.
      </LimitFields>
    </FormDialog>
  );
}
