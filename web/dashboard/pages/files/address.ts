import { useNavigate, useSearch } from '@tanstack/react-router';

/** All that the page shows is named in its address, so that reloading, going back and sharing work. */
export type Address = Partial<
  Record<
    | 'projectId'
    | 'folderId'
    | 'view'
    | 'q'
    | 'category'
    | 'access'
    | 'source'
    | 'metadataKey'
    | 'metadataValue'
    | 'sort'
    | 'layout'
    | 'fileId',
    string
  >
>;

export const NO_FILTERS: Address = {
  q: undefined,
  category: undefined,
  access: undefined,
  source: undefined,
  metadataKey: undefined,
  metadataValue: undefined,
};

/** Going to another place ends a search, and keeps the order and the layout. */
export const PROJECT_TOP: Address = {
  ...NO_FILTERS,
  folderId: undefined,
  view: undefined,
  fileId: undefined,
};

export function useAddress(): [Address, (change: Address, options?: { replace?: boolean }) => void] {
  const address = useSearch({ from: '/signed-in/w/$workspaceId/files' });
  const navigate = useNavigate({ from: '/w/$workspaceId/files' });
  return [
    address,
    (change, options) =>
      void navigate({ search: (old) => ({ ...old, ...change }), resetScroll: false, ...options }),
  ];
}
