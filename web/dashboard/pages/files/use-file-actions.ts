import type { ArchiveRequest, FileChange } from '../../../../src/contract/dashboard/files.ts';
import type { Access, FileRecord } from '../../../../src/contract/schemas/files.ts';
import { copyText, toast } from '../../../ui/index.ts';
import { refreshWorkspace, useWorkspace } from '../../api/index.ts';
import { cachedCopiesNote } from '../projects/cache-time.ts';
import { type Chosen, describeOutcome, type Outcome, updateChosen } from './chosen.ts';
import { useLibrary } from './library-context.ts';

export const LINK_LIVES = { '3600': '1 hour', '86400': '1 day', '604800': '7 days' };
export type LinkLife = keyof typeof LINK_LIVES;

function save(url: string): void {
  Object.assign(document.createElement('a'), { href: url, download: '' }).click();
}

function mayHaveLocation({ fileIds, files }: Chosen): boolean {
  return files.length < fileIds.length || files.some(({ category }) => ['image', 'video'].includes(category));
}

interface FileActions {
  download: (file: { id: string }) => void;
  downloadZip: (request: ArchiveRequest) => void;
  copyLink: (file: FileRecord, life?: LinkLife) => void;
  /** Asks first if a public link would give a location away. */
  setPublic: (chosen: Chosen, isPublic: boolean) => void;
  /** The same with no question. */
  changeAccess: (chosen: Chosen, isPublic: boolean) => void;
  /** Without a `folderId`, to the top of the project. */
  move: (chosen: Chosen, folderId: string | undefined) => void;
}

/** What needs no dialog. Each tells how it went in a toast. */
export function useFileActions(): FileActions {
  const { id, api } = useWorkspace();
  const urlOf = async (file: { id: string }, params: Record<string, string>): Promise<string> =>
    (await api.get<{ access: Access }>(`/files/${file.id}/access`, params)).access.url;
  const { project, start } = useLibrary();
  const update = (chosen: Chosen, change: FileChange, say: (outcome: Outcome) => string): void =>
    void updateChosen(api, chosen, change)
      .finally(() => refreshWorkspace(id))
      .then((outcome) => toast.success(say(outcome)), toast.error);
  const changeAccess: FileActions['changeAccess'] = (chosen, isPublic) =>
    update({ ...chosen, folders: [] }, { isPublic }, (outcome) =>
      [
        describeOutcome(outcome, 'Made', isPublic ? 'public' : 'private'),
        !isPublic && cachedCopiesNote(project),
      ]
        .filter(Boolean)
        .join('. '),
    );

  return {
    download: (file) => void urlOf(file, { download: 'true', signed: 'true' }).then(save, toast.error),
    downloadZip(request) {
      api
        .post<{ archive: { url: string } }>('/files/archive', request)
        .then(({ archive }) => save(archive.url), toast.error);
    },
    copyLink(file, life = '3600') {
      const copied = file.isPublic ? 'Public link copied' : `Link copied. It works for ${LINK_LIVES[life]}.`;
      Promise.resolve(file.publicUrl ?? urlOf(file, { expiresIn: life }))
        .then(copyText)
        .then(() => toast.success(copied), toast.error);
    },
    setPublic: (chosen, isPublic) =>
      isPublic && mayHaveLocation(chosen)
        ? start({ kind: 'publish', chosen })
        : changeAccess(chosen, isPublic),
    changeAccess,
    move: (chosen, belowId) =>
      update(chosen, { belowId, folderPath: '' }, (outcome) => describeOutcome(outcome, 'Moved')),
  };
}
