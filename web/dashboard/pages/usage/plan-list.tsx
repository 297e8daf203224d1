import { Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatLimit, LIMITS } from '../../../../src/contract/dashboard/limit-labels.ts';
import type { ListedPlan } from '../../../../src/contract/dashboard/plans.ts';
import { DEFAULT_PLAN, isBuiltInPlan } from '../../../../src/contract/plans.ts';
import {
  Badge,
  Button,
  Card,
  type Column,
  ConfirmDialog,
  DataTable,
  formatCount,
  Menu,
  MenuItem,
  QueryBoundary,
} from '../../../ui/index.ts';
import { api, refreshPlans, useMe, usePlans, useWorkspaceMutation } from '../../api/index.ts';
import { PlanEditor } from './plan-editor.tsx';

function PlanName({ name, label, stripePriceId }: ListedPlan): ReactNode {
  const { payments } = useMe().instance;
  return (
    <>
      <p className="font-medium">
        {label} {name === DEFAULT_PLAN && <Badge>Default</Badge>}
        {payments && stripePriceId && <Badge tone="accent">Has a price</Badge>}
      </p>
      <p className="font-mono text-xs text-muted">{name}</p>
    </>
  );
}

const COLUMNS: Column<ListedPlan>[] = [
  { header: 'Plan', cell: (plan) => <PlanName {...plan} /> },
  ...(['monthlyUploads', 'storageBytes', 'monthlyTrafficBytes', 'maxFileSize'] as const).map(
    (name): Column<ListedPlan> => ({
      header: LIMITS[name].label,
      align: 'right',
      cell: ({ limits }) => formatLimit(name, limits[name]),
    }),
  ),
  { header: 'Workspaces', align: 'right', cell: ({ workspaceCount }) => formatCount(workspaceCount) },
];

export function PlanList(): ReactNode {
  const { payments } = useMe().instance;
  const plans = usePlans();
  const [editing, setEditing] = useState<ListedPlan | 'new' | null>(null);
  const [deleting, setDeleting] = useState<ListedPlan | null>(null);
  const remove = useWorkspaceMutation((_api, name: string) => api.delete(`/admin/plans/${name}`), {
    success: 'Plan deleted',
    onSuccess: refreshPlans,
  });
  return (
    <Card
      flush
      title="Plans on this server"
      description="Only the administrator sees this list. The first four can be edited, but not deleted."
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setEditing('new')}>
          New plan
        </Button>
      }
    >
      <QueryBoundary query={plans}>
        {(rows) => (
          <DataTable
            label="Plans"
            rows={rows}
            rowKey={({ name }) => name}
            columns={COLUMNS}
            onRowClick={setEditing}
            actions={(plan) => (
              <Menu label={`Actions for ${plan.label}`}>
                <MenuItem icon={Pencil} onSelect={() => setEditing(plan)}>
                  Edit
                </MenuItem>
                {!isBuiltInPlan(plan.name) && (
                  <MenuItem
                    danger
                    icon={Trash2}
                    disabled={plan.workspaceCount > 0}
                    onSelect={() => setDeleting(plan)}
                  >
                    {plan.workspaceCount > 0 ? 'Delete (in use)' : 'Delete'}
                  </MenuItem>
                )}
              </Menu>
            )}
          />
        )}
      </QueryBoundary>
      {editing && (
        <PlanEditor plan={editing === 'new' ? undefined : editing} onClose={() => setEditing(null)} />
      )}
      {deleting && (
        <ConfirmDialog
          title={`Delete the ${deleting.label} plan?`}
          description={`No workspace is on it, so nobody’s limits change.${payments && deleting.stripePriceId ? ' Cancel any subscription to its price at Stripe first, such as an overdue one: it would go on being charged, and give no plan.' : ''}`}
          confirmLabel="Delete plan"
          onConfirm={() => remove.mutateAsync(deleting.name)}
          onClose={() => setDeleting(null)}
        />
      )}
    </Card>
  );
}
