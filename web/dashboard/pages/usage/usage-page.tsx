import { useNavigate, useSearch } from '@tanstack/react-router';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Usage } from '../../../../src/contract/dashboard/usage.ts';
import { PageHeader, QueryBoundary, Tabs } from '../../../ui/index.ts';
import { createApi } from '../../api/client.ts';
import { useMe, useWorkspace, useWorkspaceQuery } from '../../api/index.ts';
import { DownloadLink } from '../../shell/download-link.tsx';
import { AllWorkspaces } from './all-workspaces.tsx';
import { Meters } from './meters.tsx';
import { PlanCard } from './plan-card.tsx';
import { UsageByMonth, UsageByProject } from './usage-tables.tsx';

export function UsagePage(): ReactNode {
  const { api } = useWorkspace();
  const { user } = useMe();
  const { tab } = useSearch({ from: '/signed-in/w/$workspaceId/usage' });
  const navigate = useNavigate({ from: '/w/$workspaceId/usage' });
  const showsAll = user.isAdministrator && tab === 'all';
  const from = showsAll ? createApi('/api/v1/admin') : api;
  return (
    <>
      <PageHeader
        title="Plan and usage"
        description={`What ${showsAll ? 'each' : 'this'} workspace has used, against its limits. Months follow UTC.`}
        actions={
          <DownloadLink
            icon={Download}
            href={from.url('/usage/export')}
            check={() => from.get(showsAll ? '/workspaces?limit=1' : '')}
          >
            Export CSV
          </DownloadLink>
        }
      />
      {user.isAdministrator ? (
        <Tabs
          label="Whose usage"
          value={showsAll ? 'all' : 'this'}
          onChange={(next) => navigate({ search: next === 'all' ? { tab: next } : {}, replace: true })}
          tabs={[
            { value: 'this', label: 'This workspace', content: <WorkspaceUsage /> },
            { value: 'all', label: 'All workspaces', content: <AllWorkspaces /> },
          ]}
        />
      ) : (
        <WorkspaceUsage />
      )}
    </>
  );
}

function WorkspaceUsage(): ReactNode {
  const query = useWorkspaceQuery<{ usage: Usage }>('/usage');
  return (
    <QueryBoundary query={query}>
      {({ usage }) => (
        <div className="space-y-6">
          <Meters usage={usage} />
          <PlanCard usage={usage} />
          <UsageByProject usage={usage} />
          <UsageByMonth usage={usage} />
        </div>
      )}
    </QueryBoundary>
  );
}
