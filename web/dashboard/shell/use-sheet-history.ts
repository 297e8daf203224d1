import { useRouter } from '@tanstack/react-router';
import { useRef } from 'react';

declare module '@tanstack/react-router' {
  interface HistoryState {
    /** The entry before this one is the same page without its sheet. */
    opensSheet?: true;
  }
}

/** Gives a sheet an entry in the history, so that Back closes it. On a phone it looks like a page of its own. */
export function useSheetHistory(parameter: string): { open: (id: string) => void; close: () => void } {
  const router = useRouter();
  const closed = useRef<unknown>(null);
  const show = (id: string | undefined): void =>
    void router.navigate({
      to: '.',
      search: (search) => ({ ...search, [parameter]: id }),
      state: id === undefined ? {} : { opensSheet: true },
      replace: id === undefined,
      resetScroll: false,
    });
  return {
    open: show,
    close() {
      const { location } = router.history;
      // Going back takes a moment, and a second call meanwhile would leave the page.
      if (closed.current === location || !new URLSearchParams(location.search).has(parameter)) return;
      closed.current = location;
      if (location.state.opensSheet) router.history.back();
      else show(undefined);
    },
  };
}
