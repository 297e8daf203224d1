/** Brings a queue's items into line with the server's list of uploads. */
import type { ItemList } from './item-list.ts';
import { type AnyItem, hasSameTarget, isIn, NO_UPLOAD, verdictOn } from './item-rules.ts';
import type { ListedUpload, QueueItem } from './types.ts';

/** What the server's list makes of an item that has an upload and is at rest. */
function afterListing<Item extends AnyItem>(item: Item, listed: ListedUpload<unknown> | undefined): Item {
  if (listed) {
    const verdict = verdictOn(item, listed);
    const isNews = verdict && verdict.state !== item.state && item.state !== 'done';
    // A lapsed upload is no news to a paused item, which starts again when it is resumed.
    return isNews && verdict.state !== 'failed' ? { ...item, ...verdict, isElsewhere: false } : item;
  }
  if (!isIn(item, 'checking', 'done')) return { ...item, ...NO_UPLOAD };
  const error = { code: 'NOT_FOUND', message: 'The server does not have this file any more.' };
  return { ...item, ...NO_UPLOAD, state: 'interrupted', error, file: undefined, isElsewhere: false };
}

/** `before` holds the items as they were when the list was asked for. Whatever has happened since is newer. */
export function mergeListing<Target, Session, Result>(
  list: ItemList<QueueItem<Target, Session, Result>>,
  before: ReadonlySet<QueueItem<Target, Session, Result>>,
  uploads: ListedUpload<Target, Result>[],
): void {
  const isAtRest = (item: QueueItem<Target, Session, Result>): boolean =>
    before.has(item) &&
    (isIn(item, 'checking', 'done') ||
      (!item.isElsewhere && isIn(item, 'paused', 'failed', 'interrupted', 'refused')));
  const listed = new Map(uploads.map((upload) => [upload.uploadId, upload]));
  const known = new Set([...before, ...list.all].map(({ uploadId }) => uploadId));
  for (const item of list.all) {
    const next = item.uploadId && isAtRest(item) ? afterListing(item, listed.get(item.uploadId)) : item;
    if (next !== item) list.save(next);
  }
  for (const upload of uploads.filter(({ uploadId }) => !known.has(uploadId))) {
    const { uploadId, fileId, name, size, target, fingerprint } = upload;
    // The server lists a session before the page that asked for it learns its id, if it ever does.
    const asker = [...list.all, ...before].find(
      (item) =>
        fingerprint &&
        item.fingerprint === fingerprint &&
        hasSameTarget(item, upload) &&
        !isIn(item, 'duplicate', 'done', 'refused') &&
        (!item.uploadId || !isAtRest(item)),
    );
    if (asker && (!isAtRest(asker) || list.get(asker.id) !== asker)) continue;
    const item = asker ?? {
      ...list.newPlace(),
      id: uploadId,
      name,
      size,
      target,
      fingerprint,
      state: 'interrupted' as const,
    };
    list.save(afterListing({ ...item, uploadId, fileId, isUnanswered: false }, upload));
  }
}
