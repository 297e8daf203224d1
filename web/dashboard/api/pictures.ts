/** Pictures and facts that the server works out from a file. A file's bytes never change, so neither do these. */
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { lastExtension } from '../../../src/contract/file-types.ts';
import type { FileInfo, ImagePreset } from '../../../src/contract/images.ts';
import { hasPicture, mediaKindOf } from '../../../src/contract/pictures.ts';
import type { Access } from '../../../src/contract/schemas/files.ts';
import { RequestError } from '../../ui/index.ts';
import { failureOf, reach } from './client.ts';
import { queryClient } from './query-client.ts';
import { useMe } from './session.ts';
import { useWorkspace } from './workspace.ts';

const MOST_WAITS = 20;
const LONGEST_WAIT_SECONDS = 30;
/** What an image element would send, so that `auto` gives the format that a visitor gets. */
const ACCEPT = 'image/avif,image/webp,*/*';

export interface NamedFile {
  id: string;
  name: string;
}

export interface Picture {
  /** Of a blob, which lasts while a page shows it and a little longer. */
  url: string;
  sizeBytes: number;
  mimeType: string;
}

/** The server has no decoder free, and has said when to come back. */
export function isBusy(error: unknown): error is RequestError {
  return error instanceof RequestError && error.status === 503 && error.retryAfterSeconds !== undefined;
}

/** Options for a query that waits for its turn. The waits differ, so that a page of pictures returns bit by bit. */
export const PATIENTLY = {
  retry: (failures: number, error: Error): boolean => isBusy(error) && failures < MOST_WAITS,
  retryDelay: (_failures: number, error: Error): number =>
    Math.min((isBusy(error) && error.retryAfterSeconds) || 1, LONGEST_WAIT_SECONDS) *
    (1000 + Math.random() * 500),
  staleTime: Number.POSITIVE_INFINITY,
  // A refusal has no data to stay fresh, and would be asked for again at each return to the tab.
  refetchOnWindowFocus: false,
};

queryClient.getQueryCache().subscribe(({ type, query }) => {
  if (type === 'removed' && query.queryKey[0] === 'picture' && query.state.data)
    URL.revokeObjectURL((query.state.data as Picture).url);
});

async function fetchPicture(url: string, signal: AbortSignal): Promise<Picture> {
  // Past the browser's cache, which may hold a redirect to a URL that has been revoked.
  const response = await reach(url, { signal, cache: 'no-cache', headers: { accept: ACCEPT } });
  if (!response.ok) throw failureOf(response, await response.json().catch(() => undefined));
  const blob = await response.blob();
  return { url: URL.createObjectURL(blob), sizeBytes: blob.size, mimeType: blob.type };
}

function usePictureQuery(
  key: unknown,
  locate: (signal: AbortSignal) => Promise<string>,
  enabled: boolean,
): UseQueryResult<Picture> {
  return useQuery({
    ...PATIENTLY,
    queryKey: ['picture', key],
    queryFn: async ({ signal }) => fetchPicture(await locate(signal), signal),
    enabled,
    gcTime: 60_000,
  });
}

export function usePictureAt(url: string, enabled: boolean): UseQueryResult<Picture> {
  return usePictureQuery(url, async () => url, enabled);
}

export function usePicture(fileId: string, wanted: ImagePreset, enabled = true): UseQueryResult<Picture> {
  const { api } = useWorkspace();
  const path = `/files/${fileId}/access`;
  return usePictureQuery(
    [fileId, wanted],
    async (signal) =>
      (await api.get<{ access: Access }>(path, { ...wanted, signed: true }, signal)).access.url,
    enabled,
  );
}

export function useHasPicture({ name }: NamedFile): boolean {
  return hasPicture(lastExtension(name), useMe().instance);
}

/** Empty until it is known, and for a file that has none. */
export function useFileInfo({ id, name }: NamedFile): FileInfo {
  const { api } = useWorkspace();
  const { data } = useQuery({
    ...PATIENTLY,
    queryKey: ['info', id],
    queryFn: ({ signal }) => api.get<{ info: FileInfo }>(`/files/${id}/info`, undefined, signal),
    enabled: mediaKindOf(lastExtension(name)) !== undefined,
  });
  return data?.info ?? {};
}
