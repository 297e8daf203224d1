import { useBlocker } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Button, Dialog } from '../../../../ui/index.ts';

/** Asks before a link, the back button, a reload or closing the tab drops unsaved edits. */
export function LeaveGuard({ isEdited }: { isEdited: boolean }): ReactNode {
  const blocker = useBlocker({
    shouldBlockFn: ({ current, next }) => current.pathname !== next.pathname,
    disabled: !isEdited,
    withResolver: true,
  });
  if (blocker.status !== 'blocked') return null;
  return (
    <Dialog
      size="sm"
      title="Leave without saving?"
      description="Your changes to this intake will be lost."
      onClose={blocker.reset}
      footer={
        <>
          <Button onClick={blocker.reset}>Keep editing</Button>
          <Button variant="danger" onClick={blocker.proceed}>
            Discard changes
          </Button>
        </>
      }
    />
  );
}
