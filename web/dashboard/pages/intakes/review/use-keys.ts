import { useEffect } from 'react';

/** These have their own use for letters and arrows. */
const TAKES_KEYS = 'input, textarea, select, video, audio';

/**
 * Runs the action named by a key, such as `a`, `arrowright` or `mod+enter`, while the focus is in the dialog that
 * holds `inside`.
 */
export function useKeys(inside: HTMLElement | null, actions: Record<string, (() => void) | undefined>): void {
  useEffect(() => {
    const dialog = inside?.closest<HTMLElement>('[role="dialog"]');
    const onKey = (event: KeyboardEvent): void => {
      const isCommand = event.ctrlKey || event.metaKey;
      const action = actions[`${isCommand ? 'mod+' : ''}${event.key.toLowerCase()}`];
      if (!action || event.altKey || event.isComposing) return;
      if (!isCommand && (event.target as Element).closest(TAKES_KEYS)) return;
      event.preventDefault();
      // A key that is held may leaf through the files, but must not approve them unseen.
      if (!event.repeat || event.key.startsWith('Arrow')) action();
    };
    dialog?.addEventListener('keydown', onKey);
    return () => dialog?.removeEventListener('keydown', onKey);
  });
}
