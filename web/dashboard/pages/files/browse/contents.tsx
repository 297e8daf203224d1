import { CloudUpload, FolderOpen, SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import {
  Button,
  cx,
  EmptyState,
  ErrorState,
  formatCount,
  LoadingState,
  LoadMore,
} from '../../../../ui/index.ts';
import { NO_FILTERS, useAddress } from '../address.ts';
import { useLibrary } from '../library-context.ts';
import { PreviewSheet } from '../preview/preview-sheet.tsx';
import { FileGrid } from './file-grid.tsx';
import { FileTable } from './file-table.tsx';
import { SelectionBar } from './selection-bar.tsx';
import { Toolbar } from './toolbar.tsx';
import { type Listing, useListing } from './use-listing.ts';
import { type Selection, useSelection } from './use-selection.ts';
import { useShortcuts } from './use-shortcuts.ts';

export function Contents(): ReactNode {
  const [{ fileId, folderId }] = useAddress();
  const listing = useListing();
  const files = listing.files.data ?? [];
  const selection = useSelection(listing);
  const area = useRef<HTMLDivElement>(null);
  useShortcuts(area, selection);

  // Opening a folder removes the link that had the focus.
  useEffect(() => {
    if (folderId && document.activeElement === document.body) area.current?.focus({ preventScroll: true });
  }, [folderId]);

  const isStale = listing.files.isPlaceholderData;
  return (
    <>
      {/* One cell, so that the rows do not jump when the first is selected. */}
      <div
        className={cx(
          'grid grid-cols-1 *:col-start-1 *:row-start-1',
          selection.size > 0 && 'sticky top-14 z-10 lg:top-0',
        )}
      >
        <div inert={selection.size > 0} className={cx(selection.size > 0 && 'invisible')}>
          <Toolbar listing={listing} />
        </div>
        <SelectionBar selection={selection} total={listing.total} />
      </div>
      <div
        ref={area}
        tabIndex={-1}
        aria-busy={isStale}
        className={cx('min-h-64 outline-none', isStale && 'opacity-60')}
      >
        <Items listing={listing} selection={selection} />
      </div>
      {listing.total !== undefined && listing.total > selection.shown.length && (
        <p className="border-t px-4 pt-3 text-center text-xs text-muted last:pb-3 [&+div]:border-t-0">
          Showing {formatCount(selection.shown.length)} of {formatCount(listing.total)}
        </p>
      )}
      <LoadMore query={listing.files} />
      {fileId && <PreviewSheet fileId={fileId} siblings={files} />}
    </>
  );
}

function Items({ listing, selection }: { listing: Listing; selection: Selection }): ReactNode {
  const { files, folders } = listing;
  const missing = [files, folders].find((query) => query && query.data === undefined);
  if (missing?.error)
    return (
      <ErrorState error={missing.error} onRetry={() => Promise.all([files.refetch(), folders?.refetch()])} />
    );
  if (missing) return <LoadingState />;
  if (!files.data?.length && !folders?.data?.length) return <Nothing listing={listing} />;

  const Layout = listing.layout === 'grid' ? FileGrid : FileTable;
  const moreFolders = folders?.hasNextPage && (
    <Button size="sm" loading={folders.isFetchingNextPage} onClick={() => folders.fetchNextPage()}>
      More folders
    </Button>
  );
  return (
    <Layout
      listing={listing}
      folders={folders?.data ?? []}
      files={files.data ?? []}
      selection={selection}
      moreFolders={moreFolders}
    />
  );
}

function Nothing({ listing }: { listing: Listing }): ReactNode {
  const { canManage } = useLibrary();
  const [{ q, folderId }, go] = useAddress();
  if (q || listing.filterCount > 0) {
    const action = (
      <>
        <Button onClick={() => go(NO_FILTERS)}>{q ? 'Clear the search' : 'Clear the filters'}</Button>
        {!listing.isFlat && (
          <Button onClick={() => go({ view: 'all', folderId: undefined })}>Look in all folders</Button>
        )}
      </>
    );
    return (
      <EmptyState icon={SearchX} title="No files match" action={action}>
        {q
          ? `No name in this project holds “${q}”${listing.filterCount > 0 ? ' with these filters' : ''}.`
          : 'Nothing here passes these filters.'}
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={canManage ? CloudUpload : FolderOpen}
      title={folderId ? 'This folder is empty' : 'No files yet'}
    >
      {canManage && 'Drop files or folders anywhere on this page. '}
      Each file shows here once it has been checked and scanned.
    </EmptyState>
  );
}
