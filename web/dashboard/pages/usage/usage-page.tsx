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
import { PlanList } from './plan-list.tsx';
import { UsageByMonth, UsageByProject } from './usage-tables.tsx';

export function UsagePage(): ReactNode {
  const { api } = useWorkspace();
  const { user } = useMe();
  const { tab } = useSearch({ from: '/signed-in/w/$workspaceId/usage' });
  const navigate = useNavigate({ from: '/w/$workspaceId/usage' });
  const shown = user.isAdministrator && (tab === 'all' || tab === 'plans') ? tab : 'this';
  const showsAll = shown !== 'this';
  const from = showsAll ? createApi('/api/v1/admin') : api;
  return (
    <>
      <PageHeader
        title="Plan and usage"
        description={`What ${showsAll ? 'each' : 'this'} workspace has used, against its limits. Months follow UTC.`}
        actions={
          shown !== 'plans' && (
            <DownloadLink
              icon={Download}
              href={from.url('/usage/export', showsAll ? { by: 'workspace' } : { served: 'true' })}
              check={() => from.get(showsAll ? '/workspaces?limit=1' : '')}
            >
              Export CSV
            </DownloadLink>
          )
        }
      />
      {user.isAdministrator ? (
        <Tabs
          label="Whose usage"
          value={shown}
          onChange={(next) => navigate({ search: next === 'this' ? {} : { tab: next }, replace: true })}
          tabs={[
            { value: 'this', label: 'This workspace', content: <WorkspaceUsage /> },
            { value: 'all', label: 'All workspaces', content: <AllWorkspaces /> },
            { value: 'plans', label: 'Plans', content: <PlanList /> },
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
