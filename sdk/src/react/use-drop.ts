import { type RefObject, useEffect, useState } from 'react';
import { holdsFiles } from '../browser/picked-files.ts';

const zones = new Set<Element>();

/** A paste goes to the zone that has the focus or the pointer, or else to the page's only one. */
function takesPaste(zone: Element, event: ClipboardEvent): boolean {
  const [target] = event.composedPath();
  const isTyping =
    target instanceof HTMLElement && (target.isContentEditable || target.matches('input,textarea'));
  if (isTyping || event.defaultPrevented) return false;
  const shown = [...zones].filter((other) => other.getClientRects().length > 0);
  const chosen =
    shown.find((other) => other.matches(':focus-within')) ??
    shown.find((other) => other.matches(':hover')) ??
    (shown.length === 1 && shown[0]);
  return chosen === zone;
}

/** Passes on what is dropped on the element, or pasted. Gives whether files are being dragged over it. */
export function useDrop(
  ref: RefObject<HTMLElement | null>,
  onFiles: ((transfer: DataTransfer) => void) | undefined,
): boolean {
  const [isDragging, setDragging] = useState(false);
  useEffect(() => {
    const zone = ref.current;
    if (!zone || !onFiles) return;
    const leaving = new AbortController();
    const { signal } = leaving;
    // A fieldset around it may disable it too.
    const isEnabled = (): boolean => !zone.querySelector(':disabled');
    const onDrag = (event: DragEvent): void => {
      const transfer = event.dataTransfer;
      if (!transfer || !holdsFiles(transfer)) return;
      // Even when disabled, or the browser would leave the page to show the file.
      event.preventDefault();
      transfer.dropEffect = isEnabled() ? 'copy' : 'none';
      const isOver =
        event.type === 'dragleave' ? zone.contains(event.relatedTarget as Node) : event.type !== 'drop';
      setDragging(isOver && isEnabled());
      if (event.type === 'drop' && isEnabled()) onFiles(transfer);
    };
    const onPaste = (event: ClipboardEvent): void => {
      if (!event.clipboardData?.files.length || !isEnabled() || !takesPaste(zone, event)) return;
      event.preventDefault();
      onFiles(event.clipboardData);
    };
    for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const)
      zone.addEventListener(type, onDrag, { signal });
    document.addEventListener('paste', onPaste, { signal });
    zones.add(zone);
    return () => {
      leaving.abort();
      zones.delete(zone);
    };
  }, [ref, onFiles]);
  return isDragging;
}
