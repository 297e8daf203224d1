import { Box, Files, Folder, type LucideIcon, ShieldAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, cx, Select } from '../../../../ui/index.ts';
import { type Address, PROJECT_TOP, useAddress } from '../address.ts';
import { AddressLink } from '../address-link.tsx';
import { useFailedUploads } from '../failed-uploads.tsx';
import { type Library, useLibrary } from '../library-context.ts';
import { useQuarantine } from '../quarantine.tsx';
import { DROP_TARGET_CLASS, useFolderDrop } from './drag-and-drop.ts';
import { FolderTree, placeClass } from './folder-tree.tsx';

interface PlaceProps {
  icon: LucideIcon;
  label: string;
  change: Address;
  onClick?: () => void;
  children?: ReactNode;
}

function Place({ icon: Icon, label, change, onClick, children }: PlaceProps): ReactNode {
  const [{ folderId, view }] = useAddress();
  const isCurrent = folderId === change.folderId && view === change.view;
  return (
    <div
      className={cx('flex min-w-0 flex-1 rounded-lg', DROP_TARGET_CLASS)}
      {...useFolderDrop(change.view ? undefined : { id: change.folderId })}
    >
      <AddressLink
        change={{ ...PROJECT_TOP, ...change }}
        isCurrent={isCurrent}
        title={label}
        className={placeClass(isCurrent)}
        onClick={onClick}
      >
        <Icon className={isCurrent ? undefined : 'text-muted'} aria-hidden="true" />
        <span className="flex-1 truncate">{label}</span>
        {children}
      </AddressLink>
    </div>
  );
}

export function Places({
  projects,
  onNavigate,
}: {
  projects: Library['project'][];
  onNavigate?: () => void;
}): ReactNode {
  const { project } = useLibrary();
  const [{ view }, go] = useAddress();
  const failed = useFailedUploads();
  const held = useQuarantine();
  const heldCount = held.data?.length ?? 0;
  return (
    <nav aria-label="Folders" className="space-y-3">
      {projects.length > 1 && (
        <Select
          label="Project"
          value={project.id}
          options={projects.map(({ id, name }) => ({ value: id, label: name }))}
          onChange={(projectId) => go({ ...PROJECT_TOP, projectId })}
        />
      )}
      <div className="space-y-px">
        <Place icon={Files} label="All files" change={{ view: 'all' }} onClick={onNavigate} />
        <Place icon={TriangleAlert} label="Failed uploads" change={{ view: 'failed' }} onClick={onNavigate}>
          {Boolean(failed.data?.length) && (
            <Badge tone="danger">{`${failed.data?.length}${failed.hasNextPage ? '+' : ''}`}</Badge>
          )}
        </Place>
        {(heldCount > 0 || view === 'quarantine') && (
          <Place icon={ShieldAlert} label="Quarantine" change={{ view: 'quarantine' }} onClick={onNavigate}>
            {heldCount > 0 && <Badge tone="danger">{`${heldCount}${held.hasNextPage ? '+' : ''}`}</Badge>}
          </Place>
        )}
      </div>
      <div className="space-y-px border-t pt-3">
        <Place icon={Box} label={project.name} change={{}} onClick={onNavigate} />
        <FolderTree
          row={({ id, name }) => (
            <Place icon={Folder} label={name} change={{ folderId: id }} onClick={onNavigate} />
          )}
        />
      </div>
    </nav>
  );
}
