import { useEffect, useRef } from 'react';
import { flushSync } from 'react-dom';

/**
 * Runs a change at once or, while a button is held down, just before its click.
 * A change of layout in between would move the button from under the pointer, and the click would be lost.
 */
export function useAfterPress(): (change: () => void) => void {
  const pressed = useRef(false);
  useEffect(() => {
    const listening = new AbortController();
    const note = ({ type, target }: MouseEvent): void => {
      pressed.current =
        type === 'mousedown' && target instanceof Element && target.closest('button') !== null;
    };
    for (const type of ['mousedown', 'mouseup'] as const) {
      document.addEventListener(type, note, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return (change) => {
    if (pressed.current) document.addEventListener('mouseup', () => flushSync(change), { once: true });
    else change();
  };
}
