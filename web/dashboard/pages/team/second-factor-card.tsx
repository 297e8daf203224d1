import { Link } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import type { SecondFactorRule } from '../../../../src/contract/dashboard/sign-in.ts';
import { Card, ConfirmDialog, QueryBoundary, Switch } from '../../../ui/index.ts';
import { useMe, useWorkspace, useWorkspaceMutation, useWorkspaceQuery } from '../../api/index.ts';

export function SecondFactorCard(): ReactNode {
  const rule = useWorkspaceQuery<SecondFactorRule>('/second-factor');
  return (
    <Card title="Sign-in">
      <QueryBoundary query={rule}>{(data) => <RuleSwitch {...data} />}</QueryBoundary>
    </Card>
  );
}

function RuleSwitch({ required, membersWithout }: SecondFactorRule): ReactNode {
  const { id, can } = useWorkspace();
  const hasNone = membersWithout.includes(useMe().user.email);
  const [wanted, setWanted] = useState<boolean | null>(null);
  const change = useWorkspaceMutation((api, value: boolean) =>
    api.put('/second-factor', { required: value }),
  );
  return (
    <div className="space-y-3">
      <Switch
        label="Require a second factor"
        description="A member who has none must add one before they, or their access tokens, can open this workspace. Owners change this."
        checked={required}
        disabled={!can('workspace:manage') || hasNone}
        onChange={setWanted}
      />
      <p className="text-muted wrap-anywhere">
        {membersWithout.length === 0 ? 'Every member has one.' : `Without one: ${membersWithout.join(', ')}.`}{' '}
        {hasNone && (
          <Link to="/w/$workspaceId/account" params={{ workspaceId: id }} className="link">
            Add yours first
          </Link>
        )}
      </p>
      {wanted !== null && (
        <ConfirmDialog
          danger={!wanted}
          title={wanted ? 'Require a second factor?' : 'Stop requiring a second factor?'}
          description={
            wanted
              ? 'It holds at once. Members who have none are shut out until they add one, and so are their access tokens. API keys keep working.'
              : 'Members keep the factors that they have, and may remove them.'
          }
          confirmLabel={wanted ? 'Require it' : 'Stop requiring it'}
          onConfirm={() => change.mutateAsync(wanted)}
          onClose={() => setWanted(null)}
        />
      )}
    </div>
  );
}
