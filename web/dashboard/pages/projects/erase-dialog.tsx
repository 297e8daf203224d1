import { type ReactNode, useState } from 'react';
import type { Erasure } from '../../../../src/contract/dashboard/erasures.ts';
import type { ProjectSummary } from '../../../../src/contract/dashboard/projects.ts';
import {
  Banner,
  ConfirmDialog,
  FormDialog,
  plural,
  RadioCards,
  TextField,
  useAction,
} from '../../../ui/index.ts';
import { useWorkspace, useWorkspaceMutation } from '../../api/index.ts';
import { type Pair, PairFields } from '../files/browse/metadata-filter.tsx';
import { cachedCopiesNote } from './cache-time.ts';

const WAYS = [
  { value: 'metadata', label: 'Metadata', description: 'A pair that your server stored with them.' },
  { value: 'folderPath', label: 'Folder', description: 'With all that lies below it.' },
] as const;

export function describeErased({ fileCount, uploadCount }: Erasure): string {
  const files = plural(fileCount, 'file');
  return uploadCount === 0 ? files : `${files} and ${plural(uploadCount, 'unfinished or failed upload')}`;
}

/** Counts first, and erases only what has been counted and confirmed. */
export function EraseDialog({
  project,
  onClose,
}: {
  project: ProjectSummary;
  onClose: () => void;
}): ReactNode {
  const { api } = useWorkspace();
  const [way, setWay] = useState<Erasure['matchedBy']>('metadata');
  const [pair, setPair] = useState<Pair>({ key: '', value: '' });
  const [folderPath, setFolderPath] = useState('');
  const wanted = {
    projectId: project.id,
    ...(way === 'metadata' ? { metadata: { [pair.key]: pair.value } } : { folderPath }),
  };
  const count = useAction({
    mutationFn: async (asked: typeof wanted) =>
      (await api.post<{ erasure: Erasure }>('/erasures', { ...asked, dryRun: true })).erasure,
  });
  const erase = useWorkspaceMutation((api) => api.post('/erasures', wanted), { success: 'Erasure started' });

  // A field can be edited while the count is on its way.
  const counted = JSON.stringify(count.variables) === JSON.stringify(wanted) ? count.data : undefined;
  if (counted && counted.fileCount + counted.uploadCount > 0) {
    const which =
      way === 'metadata' ? `whose ${pair.key} is “${pair.value}”` : `in the folder “${folderPath}”`;
    return (
      <ConfirmDialog
        title={`Erase ${describeErased(counted)}?`}
        description={`This erases everything ${which}, and the folders left empty. It cannot be undone. ${cachedCopiesNote(project)}`}
        confirmLabel="Erase"
        typeToConfirm="erase"
        onConfirm={() => erase.mutateAsync()}
        onClose={onClose}
      />
    );
  }
  return (
    <FormDialog
      title={`Erase files of ${project.name}`}
      description="You will see how many match before anything is erased."
      submitLabel="Find files"
      onClose={onClose}
      onSubmit={() => count.mutate(wanted)}
      pending={count.isPending}
      error={count.error}
    >
      <RadioCards label="Choose them by" options={WAYS} value={way} onChange={setWay} />
      {way === 'metadata' ? (
        <PairFields value={pair} onChange={setPair} />
      ) : (
        <TextField
          label="Folder path"
          name="folderPath"
          required
          autoComplete="off"
          placeholder="users/42"
          value={folderPath}
          onChange={setFolderPath}
        />
      )}
      <div role="status" className="empty:hidden">
        {counted && <Banner>No file or upload matches. Capitals and spaces count.</Banner>}
      </div>
    </FormDialog>
  );
}
