import { plural, RequestError, toast } from '../../../../ui/index.ts';
import { refreshWorkspace, useWorkspace } from '../../../api/index.ts';
import { useLibrary } from '../library-context.ts';
import { joinPath } from '../paths.ts';
import type { Picked } from './picked-files.ts';
import { enqueue } from './upload-queue.ts';

export function useUploadTo(): (folderPath: string, picked: Picked | Promise<Picked>) => void {
  const { id: workspaceId, api } = useWorkspace();
  const { id: projectId } = useLibrary().project;

  async function upload(folderPath: string, { files, emptyFolders, unreadable }: Picked): Promise<void> {
    enqueue(
      files.map(({ file, path }) => ({
        file,
        path: joinPath(folderPath, path),
        workspaceId,
        projectId,
        api,
      })),
    );
    if (unreadable.length > 0)
      toast.error(
        `The browser could not read ${plural(unreadable.length, 'item')}, such as “${unreadable[0]}”.`,
      );
    for (const path of emptyFolders) {
      await api.post('/folders', { projectId, path: joinPath(folderPath, path) }).catch((error: unknown) => {
        const isThereAlready = error instanceof RequestError && error.status === 409;
        if (!isThereAlready) toast.error(error);
      });
    }
    if (emptyFolders.length > 0) await refreshWorkspace(workspaceId, '/folders');
  }

  return (folderPath, picked) => void Promise.resolve(picked).then((items) => upload(folderPath, items));
}
