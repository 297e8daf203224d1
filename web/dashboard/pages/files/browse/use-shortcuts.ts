import { type RefObject, useEffect, useEffectEvent } from 'react';
import { only } from '../chosen.ts';
import { useLibrary } from '../library-context.ts';
import type { Selection } from './use-selection.ts';

const HAS_OWN_KEYS =
  'input:not([type=checkbox]), textarea, select, [role=dialog], [role=menu], [aria-haspopup]';

/** The row or tile that an arrow key leads to. Up and down stay in the column, whatever the layout. */
function neighbour(items: HTMLElement[], item: HTMLElement, key: string): HTMLElement | undefined {
  const at = items.indexOf(item);
  const inColumn = (other: HTMLElement): boolean =>
    other.getBoundingClientRect().left === item.getBoundingClientRect().left;
  if (key === 'ArrowDown') return items.slice(at + 1).find(inColumn);
  if (key === 'ArrowUp') return items.slice(0, at).reverse().find(inColumn);
  return items[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: items.length - 1 }[key] ?? -1];
}

/** The keys of a desktop file manager. */
export function useShortcuts(area: RefObject<HTMLElement | null>, selection: Selection): void {
  const { canManage, start } = useLibrary();

  function actionFor({
    key,
    target,
    ctrlKey,
    metaKey,
    altKey,
    shiftKey,
  }: KeyboardEvent): (() => void) | undefined {
    if (!(target instanceof HTMLElement) || target.closest(HAS_OWN_KEYS) || altKey) return undefined;
    const item = target.closest<HTMLElement>('[data-item]');
    if (ctrlKey || metaKey)
      return key === 'a' && area.current?.contains(target) ? selection.selectShown : undefined;
    if (key === 'Escape') return selection.clear;

    const focused = selection.shown.find(({ id }) => id === item?.dataset.item);
    const chosen = selection.size > 0 ? selection.chosen : focused && only(focused);
    if (key === 'Delete' && canManage && chosen) return () => start({ kind: 'delete', chosen });
    if (key === 'F2' && canManage && focused) return () => start({ kind: 'rename', item: focused });
    if (key === ' ' && focused && target.matches('a')) return () => selection.toggle(focused, shiftKey);
    const next =
      item && neighbour([...(area.current?.querySelectorAll<HTMLElement>('[data-item]') ?? [])], item, key);
    return next ? () => next.querySelector('a')?.focus() : undefined;
  }

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = event.defaultPrevented ? undefined : actionFor(event);
    if (action) event.preventDefault();
    action?.();
  });
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
}
