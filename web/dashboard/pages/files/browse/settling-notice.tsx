import { type ReactNode, useEffect, useRef } from 'react';
import { Banner } from '../../../../ui/index.ts';
import { refreshWorkspace, useWorkspace, useWorkspaceQuery } from '../../../api/index.ts';
import { useLibrary } from '../library-context.ts';

/** Shows while a job works through a large folder that was moved or deleted. */
export function SettlingNotice(): ReactNode {
  const { id } = useWorkspace();
  const status = useWorkspaceQuery<{ isSettling: boolean }>(
    '/folders/status',
    { projectId: useLibrary().project.id },
    { refetchInterval: ({ state }) => (state.data?.isSettling ? 2000 : false) },
  );
  const isSettling = status.data?.isSettling ?? false;
  const wasSettling = useRef(false);
  useEffect(() => {
    if (wasSettling.current && !isSettling) void refreshWorkspace(id, '/files');
    wasSettling.current = isSettling;
  }, [id, isSettling]);

  return (
    isSettling && (
      <Banner className="mb-4" title="Finishing a change to a large folder">
        Until it is done, a search may still find some of its files at their old path. You can leave this
        page.
      </Banner>
    )
  );
}
