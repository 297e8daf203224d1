import { refresh } from 'next/cache';
import type { ReactNode } from 'react';
import { removeFile, type SavedFile } from '@/lib/listings';
import { currentUser } from '@/lib/session';
import { router } from '@/lib/uploads';

async function remove(fileId: string): Promise<void> {
  'use server';
  const user = await currentUser();
  // The API key may delete any file of the project, so whose it is must be checked here.
  if (user && removeFile(user.userId, fileId)) await router.stowage.deleteFile(fileId);
  refresh();
}

export function RemoveButton({ file }: { file: SavedFile }): ReactNode {
  return (
    <form className="remove" action={remove.bind(null, file.fileId)}>
      <button type="submit" aria-label={`Remove ${file.name}`}>
        Remove
      </button>
    </form>
  );
}
