import { type RefObject, useEffect, useEffectEvent } from 'react';
import type { FileRecord } from '../../../../../src/contract/schemas/files.ts';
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
export function useShortcuts(
  area: RefObject<HTMLElement | null>,
  shown: FileRecord[],
  selection: Selection,
): void {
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
      return key === 'a' && area.current?.contains(target) ? () => selection.setAll(true) : undefined;
    if (key === 'Escape') return () => selection.setAll(false);

    const file = shown.find(({ id }) => id === item?.dataset.item);
    const files = selection.files.length > 0 ? selection.files : file && [file];
    if (key === 'Delete' && canManage && files) return () => start({ kind: 'delete-files', files });
    if (key === 'F2' && canManage && file) return () => start({ kind: 'rename-file', file });
    if (key === ' ' && file && target.matches('a')) return () => selection.toggle(file, shiftKey);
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
