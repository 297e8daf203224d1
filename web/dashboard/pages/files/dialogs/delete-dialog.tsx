import type { ReactNode } from 'react';
import { ConfirmDialog, plural, toast } from '../../../../ui/index.ts';
import { useWorkspace } from '../../../api/index.ts';
import { cachedCopiesNote } from '../../projects/cache-time.ts';
import { PROJECT_TOP, useAddress } from '../address.ts';
import { type Chosen, deleteChosen, describeChosen, idsOf, sizeOf } from '../chosen.ts';
import { useLibrary } from '../library-context.ts';
import { cancelIntoDeletedFolders, useUploads } from '../uploads/workspace-uploads.ts';
import { useBulkAction } from './use-bulk-action.tsx';

/** A private file that was changed lately may have been public until then. */
function mayBeCached(chosen: Chosen, cacheSeconds: number): boolean {
  const since = Date.now() - cacheSeconds * 1000;
  return (
    chosen.files.length < sizeOf(chosen) ||
    chosen.files.some(
      ({ isPublic, createdAt, updatedAt }) =>
        isPublic || (updatedAt !== createdAt && Date.parse(updatedAt) > since),
    )
  );
}

export function DeleteDialog({ chosen, onClose }: { chosen: Chosen; onClose: () => void }): ReactNode {
  const { project, trail } = useLibrary();
  const [{ fileId }, go] = useAddress();
  const { api } = useWorkspace();
  const { queue } = useUploads();
  const [remove, progress] = useBulkAction(chosen, 'Deleted', async (_, onProgress) => {
    const outcome = await deleteChosen(api, chosen, onProgress);
    const open = trail.find(({ id }) => idsOf(chosen.folders).includes(id));
    if (open) go({ ...PROJECT_TOP, folderId: open.parentId ?? undefined }, { replace: true });
    else if (fileId) go({ fileId: undefined }, { replace: true });
    return outcome;
  });

  async function confirm(): Promise<void> {
    const { folders } = await remove.mutateAsync();
    const count = folders > 0 ? await cancelIntoDeletedFolders(queue, api) : 0;
    if (count > 0) toast.info(`Cancelled ${plural(count, 'upload')} whose folder is gone`);
  }

  const hasFolders = chosen.folders.length > 0;
  const isOne = sizeOf(chosen) === 1;
  const note = mayBeCached(chosen, project.publicCacheSeconds) && cachedCopiesNote(project);
  const effect = hasFolders
    ? 'Every file and folder inside is deleted too, and their links stop working.'
    : `${isOne ? 'Its' : 'Their'} links stop working${note ? '' : ' at once'}.`;
  return (
    <ConfirmDialog
      title={`Delete ${describeChosen(chosen)}?`}
      description={[effect, note, 'This cannot be undone.'].filter(Boolean).join(' ')}
      confirmLabel={hasFolders && isOne ? 'Delete folder' : 'Delete'}
      // Asked whenever more goes than the page has shown.
      typeToConfirm={chosen.files.length < sizeOf(chosen) ? 'delete' : undefined}
      onConfirm={confirm}
      onClose={onClose}
    >
      {progress}
    </ConfirmDialog>
  );
}
