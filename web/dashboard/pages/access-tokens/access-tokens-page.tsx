import { Plus, SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AccessToken } from '../../../../src/contract/dashboard/access-tokens.ts';
import {
  Badge,
  Button,
  Card,
  type Column,
  ConfirmDialog,
  DataTable,
  EmptyState,
  formatDate,
  LoadMore,
  PageHeader,
  QueryBoundary,
  Time,
} from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceList, useWorkspaceMutation } from '../../api/index.ts';
import { ScopeText } from '../api-keys/project-scope.tsx';
import { describeLastUse } from '../api-keys/revoke-key-dialog.tsx';
import { ActivityLink } from '../audit/activity.tsx';
import { RoleBadge } from '../team/role-field.tsx';
import { NewTokenDialog } from './new-token-dialog.tsx';

const COLUMNS: Column<AccessToken>[] = [
  {
    header: 'Name',
    className: 'wrap-anywhere md:min-w-32',
    cell: ({ name, prefix }) => (
      <>
        <p className="font-medium">{name}</p>
        <p className="font-mono text-xs text-muted">{prefix}…</p>
      </>
    ),
  },
  {
    header: 'Role',
    cell: ({ role, effectiveRole }) => (
      <div>
        <RoleBadge of={effectiveRole} />
        {role !== effectiveRole && <p className="mt-1 text-xs text-muted">Lowered with its maker’s</p>}
      </div>
    ),
  },
  {
    header: 'Scope',
    className: 'wrap-anywhere md:min-w-28',
    cell: ({ effectiveProjectIds }) => <ScopeText projectIds={effectiveProjectIds} />,
  },
  {
    header: 'Made by',
    className: 'wrap-anywhere md:min-w-32',
    cell: ({ createdBy }) => createdBy ?? 'Command line',
  },
  { header: 'Last used', cell: ({ lastUsedAt }) => <Time value={lastUsedAt} /> },
  {
    header: 'Expires',
    className: 'whitespace-nowrap',
    cell({ status, expiresAt }) {
      if (status === 'expired') return <Badge tone="warning">Expired</Badge>;
      return expiresAt ? formatDate(expiresAt) : <span className="text-muted">Never</span>;
    },
  },
];

export function AccessTokensPage(): ReactNode {
  const seesAll = useWorkspace().canEverywhere('key:manage');
  const tokens = useWorkspaceList<AccessToken>('/tokens');
  const [creating, setCreating] = useState(false);
  const [doomed, setDoomed] = useState<AccessToken | null>(null);
  const revoke = useWorkspaceMutation((api, id: string) => api.delete(`/tokens/${id}`), {
    success: 'Token revoked',
  });
  const empty = (
    <EmptyState icon={SquareTerminal} title={seesAll ? 'No access tokens' : 'You have no access tokens'}>
      Create one to list, export or erase files from a script, with no password in it.
    </EmptyState>
  );
  return (
    <>
      <PageHeader
        title="Access tokens"
        description="A token lets a script do what you can do here, apart from making tokens and changing the team."
        actions={
          <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
            New token
          </Button>
        }
      />
      <Card flush>
        <QueryBoundary query={tokens} empty={empty}>
          {(rows) => (
            <DataTable
              label="Access tokens"
              rows={rows}
              rowKey={({ id }) => id}
              columns={COLUMNS}
              actions={(token) => (
                <div className="flex justify-end gap-1">
                  <ActivityLink id={token.id} name={token.name} />
                  <Button size="sm" aria-label={`Revoke ${token.name}`} onClick={() => setDoomed(token)}>
                    Revoke
                  </Button>
                </div>
              )}
            />
          )}
        </QueryBoundary>
        <LoadMore query={tokens} />
      </Card>
      {creating && <NewTokenDialog onClose={() => setCreating(false)} />}
      {doomed && (
        <ConfirmDialog
          title={`Revoke ${doomed.name}?`}
          description={`Requests with this token will be refused from now on. What it made stays, API keys and download URLs too. ${describeLastUse(doomed.lastUsedAt)}`}
          confirmLabel="Revoke token"
          onConfirm={() => revoke.mutateAsync(doomed.id)}
          onClose={() => setDoomed(null)}
        />
      )}
    </>
  );
}
