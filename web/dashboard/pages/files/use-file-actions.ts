import type { ArchiveRequest, FileChange } from '../../../../src/contract/dashboard/files.ts';
import type { Access, FileRecord } from '../../../../src/contract/schemas/files.ts';
import { copyText, plural, toast } from '../../../ui/index.ts';
import { type Api, refreshWorkspace, useWorkspace } from '../../api/index.ts';

/** The most that one request may name. */
const MAX_IDS = 200;

export const LINK_LIVES = { '3600': '1 hour', '86400': '1 day', '604800': '7 days' };
export type LinkLife = keyof typeof LINK_LIVES;

export function idsOf(files: { id: string }[]): string[] {
  return files.map((file) => file.id);
}

export async function postInBatches(
  api: Api,
  path: string,
  fileIds: string[],
  change?: FileChange,
): Promise<void> {
  for (let at = 0; at < fileIds.length; at += MAX_IDS) {
    await api.post(path, { ...change, fileIds: fileIds.slice(at, at + MAX_IDS) });
  }
}

function save(url: string): void {
  Object.assign(document.createElement('a'), { href: url, download: '' }).click();
}

interface FileActions {
  download: (file: FileRecord) => void;
  downloadZip: (request: ArchiveRequest) => void;
  copyLink: (file: FileRecord, life?: LinkLife) => void;
  setPublic: (files: FileRecord[], isPublic: boolean) => void;
  move: (fileIds: string[], folderPath: string) => void;
}

/** What needs no dialog. Each tells how it went in a toast. */
export function useFileActions(): FileActions {
  const { id, api } = useWorkspace();
  const urlOf = async (file: FileRecord, params: Record<string, string>): Promise<string> =>
    (await api.get<{ access: Access }>(`/files/${file.id}/access`, params)).access.url;
  const update = (fileIds: string[], change: FileChange, done: string): void =>
    void postInBatches(api, '/files/bulk-update', fileIds, change)
      .finally(() => refreshWorkspace(id))
      .then(() => toast.success(done), toast.error);

  return {
    download: (file) => void urlOf(file, { download: 'true' }).then(save, toast.error),
    downloadZip(request) {
      if ('fileIds' in request && request.fileIds.length > MAX_IDS) {
        return toast.error(
          `A ZIP of a selection holds up to ${MAX_IDS} files. Select fewer, or download their folder.`,
        );
      }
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
    setPublic: (files, isPublic) =>
      update(
        idsOf(files),
        { isPublic },
        `Made ${plural(files.length, 'file')} ${isPublic ? 'public' : 'private'}`,
      ),
    move: (fileIds, folderPath) => update(fileIds, { folderPath }, `Moved ${plural(fileIds.length, 'file')}`),
  };
}
