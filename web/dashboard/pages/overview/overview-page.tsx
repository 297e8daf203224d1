import { Navigate } from '@tanstack/react-router';
import { Terminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Usage } from '../../../../src/contract/dashboard/usage.ts';
import { Button, formatBytes, formatCount, PageHeader, QueryBoundary } from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceQuery } from '../../api/index.ts';
import { Meters } from '../usage/meters.tsx';
import { DailyChart } from './daily-chart.tsx';
import { SetUpWarnings } from './set-up-warnings.tsx';
import { UploadGuide } from './upload-guide.tsx';

/** It is about the whole workspace, so a member who is limited to some projects starts at their files. */
export function OverviewPage(): ReactNode {
  const { id: workspaceId, projectIds } = useWorkspace();
  return projectIds ? <Navigate to="/w/$workspaceId/files" params={{ workspaceId }} replace /> : <Overview />;
}

function Overview(): ReactNode {
  const { name, can } = useWorkspace();
  const [guideOpen, setGuideOpen] = useState(false);
  const query = useWorkspaceQuery<{ usage: Usage }>('/usage', undefined, {
    refetchInterval: guideOpen ? 2000 : 30_000,
  });
  const uploads = query.data?.usage.months.reduce((sum, month) => sum + month.uploads, 0);
  const canUpload = can('file:manage');
  // It opens by itself in a new workspace, and stays to show the first file arrive.
  if (uploads === 0 && canUpload && !guideOpen) setGuideOpen(true);

  const showGuide = canUpload && !guideOpen && uploads !== undefined && (
    <Button icon={Terminal} onClick={() => setGuideOpen(true)}>
      Upload guide
    </Button>
  );
  return (
    <>
      <PageHeader title="Overview" description={`What is happening in ${name}.`} actions={showGuide} />
      <div className="space-y-6">
        <SetUpWarnings />
        <QueryBoundary query={query}>
          {({ usage }) => (
            <>
              {guideOpen && <UploadGuide uploads={uploads ?? 0} onClose={() => setGuideOpen(false)} />}
              <Meters usage={usage} />
              <div className="grid gap-4 md:grid-cols-2">
                <DailyChart
                  title="Uploads"
                  format={formatCount}
                  points={usage.days.map(({ day, uploads }) => ({ day, value: uploads }))}
                />
                <DailyChart
                  title="Data received"
                  base={1024}
                  format={formatBytes}
                  points={usage.days.map(({ day, uploadedBytes }) => ({ day, value: uploadedBytes }))}
                />
              </div>
            </>
          )}
        </QueryBoundary>
      </div>
    </>
  );
}
