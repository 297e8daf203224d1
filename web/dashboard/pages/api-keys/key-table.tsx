import type { ReactNode } from 'react';
import type { ApiKey } from '../../../../src/contract/schemas/keys.ts';
import { Badge, Button, DataTable, Time } from '../../../ui/index.ts';
import { ActivityLink } from '../audit/activity.tsx';
import { ExpiryText } from './expiry.tsx';
import { PERMISSIONS } from './permissions.ts';
import { ScopeText } from './project-scope.tsx';

interface KeyTableProps {
  keys: ApiKey[];
  /** Absent for keys that are revoked already. */
  onRevoke?: (key: ApiKey) => void;
}

export function KeyTable({ keys, onRevoke }: KeyTableProps): ReactNode {
  return (
    <DataTable
      label="API keys"
      rows={keys}
      rowKey={({ id }) => id}
      columns={[
        {
          header: 'Name',
          cell: ({ name, prefix }) => (
            <>
              <p className="font-medium">{name}</p>
              <p className="font-mono text-xs text-muted">{prefix}…</p>
            </>
          ),
        },
        {
          header: 'Permissions',
          cell: ({ permissions }) => (
            <div className="flex flex-wrap gap-1">
              {PERMISSIONS.filter(({ value }) => permissions.includes(value)).map(({ label }) => (
                <Badge key={label}>{label}</Badge>
              ))}
            </div>
          ),
        },
        {
          header: 'Scope',
          className: 'wrap-anywhere md:min-w-32',
          cell: ({ projectIds }) => <ScopeText projectIds={projectIds} />,
        },
        { header: 'Created', cell: ({ createdAt }) => <Time value={createdAt} /> },
        { header: 'Last used', cell: ({ lastUsedAt }) => <Time value={lastUsedAt} /> },
        onRevoke
          ? {
              header: 'Expires',
              className: 'whitespace-nowrap',
              cell: ({ expiresAt }) => <ExpiryText expiresAt={expiresAt} />,
            }
          : { header: 'Revoked', cell: ({ revokedAt }) => <Time value={revokedAt} /> },
      ]}
      actions={(key) => (
        <div className="flex justify-end gap-1">
          <ActivityLink id={key.id} name={key.name} />
          {onRevoke && (
            <Button size="sm" aria-label={`Revoke ${key.name}`} onClick={() => onRevoke(key)}>
              Revoke
            </Button>
          )}
        </div>
      )}
    />
  );
}
