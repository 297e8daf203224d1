import { useBlocker } from '@tanstack/react-router';
import { type ReactNode, useSyncExternalStore } from 'react';
import { LeaveQuestion, leaveWarnings } from '../../ui/index.ts';

/** Asks before a link, the back button, a reload or closing the tab drops an unsaved form or an uncopied secret. */
export function LeaveGuard(): ReactNode {
  const warning = useSyncExternalStore(leaveWarnings.subscribe, leaveWarnings.get).at(-1)?.warning;
  const blocker = useBlocker({
    shouldBlockFn: ({ current, next }) => current.pathname !== next.pathname,
    disabled: warning === undefined,
    withResolver: true,
  });
  if (blocker.status !== 'blocked' || warning === undefined) return null;
  return <LeaveQuestion warning={warning} onStay={blocker.reset} onLeave={blocker.proceed} />;
}
