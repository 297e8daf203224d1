import { useEffect } from 'react';
import { createStore } from './store.ts';

/** A question about something that leaving would lose. */
export interface LeaveWarning {
  title: string;
  description: string;
  stay: string;
  leave: string;
}

export const UNSAVED_CHANGES: LeaveWarning = {
  title: 'Leave without saving?',
  description: 'What you have entered will be lost.',
  stay: 'Keep editing',
  leave: 'Discard changes',
};

/** Those of everything on the page, for whatever guards its navigation. */
export const leaveWarnings = createStore<{ warning: LeaveWarning }[]>([]);

export function useLeaveWarning(warning: LeaveWarning | false | undefined): void {
  useEffect(() => {
    if (!warning) return;
    const entry = { warning };
    leaveWarnings.set([...leaveWarnings.get(), entry]);
    return () => leaveWarnings.set(leaveWarnings.get().filter((other) => other !== entry));
  }, [warning]);
}
