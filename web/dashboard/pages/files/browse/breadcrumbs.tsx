import { ChevronRight, FileArchive } from 'lucide-react';
import type { ReactNode } from 'react';
import { cx, Menu, MenuItem } from '../../../../ui/index.ts';
import { PROJECT_TOP, useAddress } from '../address.ts';
import { AddressLink } from '../address-link.tsx';
import { useLibrary } from '../library-context.ts';
import { useFileActions } from '../use-file-actions.ts';
import { DROP_TARGET_CLASS, useFolderDrop } from './drag-and-drop.ts';
import { FolderMenu } from './item-menus.tsx';

interface Step {
  name: string;
  id?: string;
}

const NOT_FOLDERS: Record<string, string> = { failed: 'Failed uploads', quarantine: 'Quarantine' };

export function Breadcrumbs(): ReactNode {
  const { project, trail } = useLibrary();
  const [{ view, q }] = useAddress();
  const { downloadZip } = useFileActions();
  const special = NOT_FOLDERS[view ?? ''] ?? (q ? 'Search results' : view === 'all' && 'All files');
  const steps: Step[] = [{ name: project.name }, ...(special ? [{ name: special, id: 'view' }] : trail)];
  const folder = trail.at(-1);
  return (
    <>
      <nav aria-label="Location" className="min-w-0 flex-1">
        <ol className="flex flex-wrap items-center">
          {steps.map((step, at) => (
            <Crumb key={step.id ?? ''} step={step} isLast={at === steps.length - 1} />
          ))}
        </ol>
      </nav>
      {!special && folder && <FolderMenu folder={folder} label="Actions for this folder" />}
      {!special && !folder && (
        <Menu label="Actions for this project">
          <MenuItem icon={FileArchive} onSelect={() => downloadZip({ projectId: project.id })}>
            Download all as ZIP
          </MenuItem>
        </Menu>
      )}
    </>
  );
}

function Crumb({ step, isLast }: { step: Step; isLast: boolean }): ReactNode {
  const drop = useFolderDrop(isLast ? undefined : step);
  if (isLast) {
    return (
      <li aria-current="page" className="truncate px-1.5 py-1 font-semibold">
        {step.name}
      </li>
    );
  }
  return (
    <li className={cx('flex min-w-0 items-center rounded-md text-muted', DROP_TARGET_CLASS)} {...drop}>
      <AddressLink
        change={{ ...PROJECT_TOP, folderId: step.id }}
        className="max-w-44 truncate rounded-md px-1.5 py-1 pointer-coarse:py-3 hover:text-ink"
      >
        {step.name}
      </AddressLink>
      <ChevronRight className="size-3.5" aria-hidden="true" />
    </li>
  );
}
