import { useEffect, useState } from 'react';
import { useWorkspaceMutation } from '../../api/index.ts';

interface Destination {
  page: 'checkout' | 'portal';
  /** The plan whose button was pressed, if it was a plan's. */
  plan?: string;
}

export interface StripePage {
  open: (where: Destination) => void;
  /** Where the browser is being taken. */
  opening: Destination | undefined;
}

/** One for the whole page, since a second Checkout would end the first. */
export function useStripePage(): StripePage {
  const [opening, setOpening] = useState<Destination>();
  const { mutateAsync } = useWorkspaceMutation(
    async (api, { page, plan }: Destination) => {
      const { url } = await api.post<{ url: string }>(`/billing/${page}`, { plan });
      location.assign(url);
    },
    { toastError: true },
  );

  // The back button can bring this page out of the browser's cache, as it was left.
  useEffect(() => {
    const reloadIfRestored = ({ persisted }: PageTransitionEvent): void => {
      if (persisted) location.reload();
    };
    addEventListener('pageshow', reloadIfRestored);
    return () => removeEventListener('pageshow', reloadIfRestored);
  }, []);

  return {
    opening,
    open(where) {
      if (opening) return;
      setOpening(where);
      mutateAsync(where).catch(() => setOpening(undefined));
    },
  };
}
