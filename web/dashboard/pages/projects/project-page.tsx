import { Link, useParams } from '@tanstack/react-router';
import { ArrowLeft, FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProjectSummary } from '../../../../src/contract/dashboard/projects.ts';
import {
  BACK_LINK_CLASS,
  buttonClass,
  Card,
  CopyField,
  DetailList,
  formatBytes,
  formatDate,
  PageHeader,
  plural,
  QueryBoundary,
} from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceQuery } from '../../api/index.ts';
import { describeCacheTime } from './cache-time.ts';
import { DeleteProject } from './delete-project.tsx';
import { ErasuresCard } from './erasures-card.tsx';
import { ImagePresets } from './image-presets.tsx';
import { ProjectSettings } from './project-settings.tsx';
import { RefusedOrigins } from './refused-origins.tsx';
import { describeRetention } from './retention.ts';
import { RevokeUrls } from './revoke-urls.tsx';

export function ProjectPage(): ReactNode {
  const { workspaceId, projectId } = useParams({ from: '/signed-in/w/$workspaceId/projects/$projectId' });
  const query = useWorkspaceQuery<{ project: ProjectSummary }>(`/projects/${encodeURIComponent(projectId)}`);
  const project = query.data?.project;
  return (
    <div className="max-w-3xl">
      <PageHeader
        title={project?.name ?? 'Project'}
        description={
          project &&
          `${plural(project.storedFiles, 'file')} · ${formatBytes(project.storedBytes)} · Created ${formatDate(project.createdAt)}`
        }
        back={
          <Link
            to="/w/$workspaceId/projects"
            params={{ workspaceId }}
            activeOptions={{ exact: true }}
            className={BACK_LINK_CLASS}
          >
            <ArrowLeft aria-hidden="true" /> Projects
          </Link>
        }
        actions={
          project && (
            <Link
              to="/w/$workspaceId/files"
              params={{ workspaceId }}
              search={{ projectId }}
              className={buttonClass()}
            >
              <FolderOpen aria-hidden="true" /> Browse files
            </Link>
          )
        }
      />
      <QueryBoundary query={query}>
        {({ project }) => <Sections key={project.id} project={project} />}
      </QueryBoundary>
    </div>
  );
}

function Sections({ project }: { project: ProjectSummary }): ReactNode {
  const manages = useWorkspace().can('project:manage');
  return (
    <div className="space-y-6">
      <RefusedOrigins project={project} />
      <Card>
        <CopyField
          label="Project ID"
          value={project.id}
          hint="Your server sends it as projectId with each upload."
        />
      </Card>
      {manages ? (
        <ProjectSettings project={project} />
      ) : (
        <Card title="Settings" description="An admin can change these.">
          <DetailList
            items={[
              { label: 'Allowed origins', value: project.uploadCorsOrigins.join(', ') || 'None' },
              {
                label: 'Extra file types',
                value: project.extraExtensions.join(', ').replace('*', 'Any file') || 'None',
              },
              { label: 'Files kept', value: describeRetention(project.retentionDays) },
              { label: 'Cache time of public files', value: describeCacheTime(project.publicCacheSeconds) },
              {
                label: 'Public images',
                value: project.stripPublicImages ? 'Served without metadata' : 'Served as they were uploaded',
              },
            ]}
          />
        </Card>
      )}
      <ImagePresets project={project} />
      <ErasuresCard project={project} />
      {manages && <RevokeUrls project={project} />}
      {manages && <DeleteProject project={project} />}
    </div>
  );
}
