import { useEffect, useMemo, useSyncExternalStore } from 'react';
import type { UploadClient } from '../browser/upload-client.ts';
import { type Settings, Uploader, type UploaderState } from './uploader.ts';

export function useUploader(
  client: UploadClient,
  route: string,
  settings: Settings,
): [Uploader, UploaderState] {
  // The other settings may change while files are on their way.
  const uploader = useMemo(() => new Uploader(client, route, settings), [client, route, settings.storageKey]);
  useEffect(() => uploader.configure(settings));
  useEffect(() => uploader.open(), [uploader]);
  return [uploader, useSyncExternalStore(uploader.subscribe, uploader.getState, uploader.getState)];
}
