import { createUploadRouter, type ReadyFile, route } from 'stowage-sdk/router';
import { addFile, type Slot } from './listings';
import { currentUser, type User } from './session';

const saveAs = (slot: Slot) => ({
  authorize: currentUser,
  async onComplete({ file, metadata }: { file: ReadyFile; metadata: User }): Promise<void> {
    for (const replaced of addFile(metadata.userId, slot, file)) await router.stowage.deleteFile(replaced);
  },
});
// A transform also removes a photo's metadata, such as where it was taken.
const picture = { isPublic: true, maxSize: '20MB', transform: { width: 2560, height: 2560 } } as const;

export const router = createUploadRouter({
  avatar: route({
    ...saveAs('avatar'),
    ...picture,
    maxFiles: 1,
    transform: { width: 256, height: 256, fit: 'cover' },
  }),
  photos: route({ ...saveAs('photos'), ...picture }),
  report: route({ ...saveAs('report'), types: ['.pdf'], maxSize: '20MB', maxFiles: 1 }),
});
