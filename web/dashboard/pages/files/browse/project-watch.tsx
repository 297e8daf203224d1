import { type ReactNode, useEffect, useRef } from 'react';
import type { ProjectSummary } from '../../../../../src/contract/dashboard/projects.ts';
import { Banner } from '../../../../ui/index.ts';
import { refreshWorkspace, useWorkspace, useWorkspaceQuery } from '../../../api/index.ts';
import { useLibrary } from '../library-context.ts';

const WATCH_EVERY_MS = 4000;
const LISTS = ['/files', '/files/count', '/files/ids', '/folders', '/folders/count'];

/** Reads the lists again when files come or go by another way, and shows while a job works through a large folder. */
export function ProjectWatch(): ReactNode {
  const { id } = useWorkspace();
  const { id: projectId } = useLibrary().project;
  // The totals cost one row to read, however long the lists are.
  const totals = useWorkspaceQuery<{ project: ProjectSummary }>(`/projects/${projectId}`, undefined, {
    refetchInterval: WATCH_EVERY_MS,
  }).data?.project;
  const isSettling = useWorkspaceQuery<{ isSettling: boolean }>(
    '/folders/status',
    { projectId },
    { refetchInterval: ({ state }) => (state.data?.isSettling ? 2000 : false) },
  ).data?.isSettling;

  const state =
    totals && isSettling !== undefined && [totals.storedFiles, totals.storedBytes, isSettling].join();
  const seen = useRef(state);
  useEffect(() => {
    if (seen.current && seen.current !== state) for (const path of LISTS) void refreshWorkspace(id, path);
    seen.current = state;
  }, [id, state]);

  return (
    isSettling && (
      <Banner className="mb-4" title="Finishing a change to a large folder">
        Until it is done, a search may still find some of its files at their old path. You can leave this
        page.
      </Banner>
    )
  );
}
