import { KeyRound, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { KEY_STATUSES, type KeyStatus } from '../../../../src/contract/dashboard/api-keys.ts';
import type { ApiKey } from '../../../../src/contract/schemas/keys.ts';
import {
  Button,
  Card,
  capitalize,
  EmptyState,
  LoadMore,
  PageHeader,
  QueryBoundary,
  Tabs,
} from '../../../ui/index.ts';
import { useWorkspaceList } from '../../api/index.ts';
import { KeyTable } from './key-table.tsx';
import { NewKeyDialog } from './new-key-dialog.tsx';
import { RevokeKeyDialog } from './revoke-key-dialog.tsx';

const WHEN_EMPTY = {
  active: 'Create one to upload from your own server.',
  revoked: 'A key that you revoke stays listed here.',
};

export function ApiKeysPage(): ReactNode {
  const [creating, setCreating] = useState(false);
  return (
    <>
      <PageHeader
        title="API keys"
        description="Your server uses a key to start uploads and to read or delete files. Browsers never see it."
        actions={
          <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
            New key
          </Button>
        }
      />
      <Tabs
        label="Key status"
        tabs={KEY_STATUSES.map((status) => ({
          value: status,
          label: capitalize(status),
          content: <KeyList status={status} />,
        }))}
      />
      {creating && <NewKeyDialog onClose={() => setCreating(false)} />}
    </>
  );
}

function KeyList({ status }: { status: KeyStatus }): ReactNode {
  const keys = useWorkspaceList<ApiKey>('/api-keys', { status });
  const [doomed, setDoomed] = useState<ApiKey | null>(null);
  const empty = (
    <EmptyState icon={KeyRound} title={`No ${status} keys`}>
      {WHEN_EMPTY[status]}
    </EmptyState>
  );
  return (
    <Card flush>
      <QueryBoundary query={keys} empty={empty}>
        {(rows) => <KeyTable keys={rows} onRevoke={status === 'active' ? setDoomed : undefined} />}
      </QueryBoundary>
      <LoadMore query={keys} />
      {doomed && <RevokeKeyDialog apiKey={doomed} onClose={() => setDoomed(null)} />}
    </Card>
  );
}
