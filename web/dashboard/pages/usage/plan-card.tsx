import { type ReactNode, useState } from 'react';
import { formatLimit, LIMIT_NAMES, LIMITS } from '../../../../src/contract/dashboard/limit-labels.ts';
import type { Usage } from '../../../../src/contract/dashboard/usage.ts';
import { Badge, Button, Card } from '../../../ui/index.ts';
import { useMe, useWorkspace } from '../../api/index.ts';
import { PlanDialog } from './plan-dialog.tsx';

export function PlanCard({ usage: { plan, planLabel, overrides, limits } }: { usage: Usage }): ReactNode {
  const { id, name } = useWorkspace();
  const { user, instance } = useMe();
  const { isAdministrator } = user;
  const assigned = `${isAdministrator ? 'You assign plans, as' : 'Plans are assigned by'} this server’s administrator.`;
  const [editing, setEditing] = useState(false);
  return (
    <Card
      title={`${planLabel} plan`}
      description={
        instance.payments
          ? 'Owners choose a plan under Billing. This server’s administrator can also assign one.'
          : assigned
      }
      actions={isAdministrator && <Button onClick={() => setEditing(true)}>Change plan</Button>}
    >
      <dl className="grid grid-cols-2 gap-x-6 gap-y-4 md:grid-cols-4">
        {LIMIT_NAMES.map((limit) => (
          <div key={limit}>
            <dt className="text-muted">{LIMITS[limit].label}</dt>
            <dd className="mt-0.5 flex flex-wrap items-baseline gap-x-1.5">
              <span className="font-semibold">{formatLimit(limit, limits[limit])}</span>
              {limits[limit] !== null && LIMITS[limit].scope && (
                <span className="text-xs text-muted">{LIMITS[limit].scope}</span>
              )}
              {limit in overrides && <Badge tone="accent">Override</Badge>}
            </dd>
          </div>
        ))}
      </dl>
      {editing && <PlanDialog workspace={{ id, name, plan, overrides }} onClose={() => setEditing(false)} />}
    </Card>
  );
}
