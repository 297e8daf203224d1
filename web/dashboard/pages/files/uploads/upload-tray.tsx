import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type ReactNode, useState, useSyncExternalStore } from 'react';
import { Button, formatCount, IconButton, Progress, plural } from '../../../../ui/index.ts';
import { useWorkspace } from '../../../api/index.ts';
import { isUnsent, type Upload, type UploadState } from './upload.ts';
import { remove, resume, uploads } from './upload-queue.ts';
import { UploadRow } from './upload-row.tsx';

const MOST_SHOWN = 60;
const NEEDS_ATTENTION: UploadState[] = ['sending', 'paused', 'failed', 'refused'];

function sum(list: Upload[], of: (upload: Upload) => number): number {
  return list.reduce((total, upload) => total + of(upload), 0);
}

/** A short list keeps its order. A long one shows what is moving or has gone wrong, then what comes next. */
function worthShowing(all: Upload[]): Upload[] {
  if (all.length <= MOST_SHOWN) return all;
  const order: UploadState[] = [...NEEDS_ATTENTION, 'checking', 'waiting', 'done'];
  return order.flatMap((wanted) => all.filter(({ state }) => state === wanted)).slice(0, MOST_SHOWN);
}

export function UploadTray(): ReactNode {
  const { id } = useWorkspace();
  const all = useSyncExternalStore(uploads.subscribe, uploads.get).filter(
    ({ workspaceId }) => workspaceId === id,
  );
  const [isOpen, setOpen] = useState(true);
  if (all.length === 0) return null;

  const those = (...states: UploadState[]): Upload[] => all.filter(({ state }) => states.includes(state));
  const unsent = all.filter(isUnsent);
  const done = those('done').length;
  const lost = those('failed', 'refused').length;
  const counted = those('waiting', 'sending', 'paused', 'checking', 'done');
  const isBusy = counted.length > done;
  const title = isBusy
    ? `${formatCount(done)} of ${plural(counted.length, 'file')} uploaded`
    : [done > 0 && `${plural(done, 'file')} uploaded`, lost > 0 && `${formatCount(lost)} failed`]
        .filter(Boolean)
        .join(', ');
  const shown = worthShowing(all);

  return (
    <>
      {/* Room to scroll the last rows out from under it. */}
      <div className={isOpen ? 'h-56' : undefined} />
      <section
        aria-label="Uploads"
        className="fixed right-3 bottom-3 z-20 w-[min(24rem,100vw-1.5rem)] animate-rise overflow-clip rounded-xl border bg-surface shadow-float"
      >
        <div className="flex items-center gap-1 py-2 pr-2 pl-4">
          <h2 aria-live="polite" className="flex-1 truncate font-semibold">
            {title}
          </h2>
          {those('failed').length > 1 && (
            <Button size="sm" variant="ghost" onClick={() => resume(those('failed'))}>
              Retry all
            </Button>
          )}
          {unsent.length > 1 && (
            <Button size="sm" variant="ghost" onClick={() => remove(unsent)}>
              Cancel all
            </Button>
          )}
          <IconButton
            icon={isOpen ? ChevronDown : ChevronUp}
            label={isOpen ? 'Hide the uploads' : 'Show the uploads'}
            onClick={() => setOpen(!isOpen)}
          />
          {!isBusy && <IconButton icon={X} label="Clear the uploads" onClick={() => remove(all)} />}
        </div>
        {isBusy && all.length > 1 && (
          <div className="px-4 pb-3">
            <Progress
              label="All uploads"
              value={sum(counted, (upload) => upload.sentBytes)}
              max={sum(counted, (upload) => upload.file.size)}
            />
          </div>
        )}
        {isOpen && (
          <ul
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
            tabIndex={0}
            aria-label="Each upload"
            className="relative max-h-[min(15rem,35dvh)] divide-y overflow-y-auto border-t -outline-offset-2"
          >
            {shown.map((upload) => (
              <UploadRow key={upload.key} upload={upload} />
            ))}
            {all.length > shown.length && (
              <li className="px-4 py-2.5 text-muted">And {formatCount(all.length - shown.length)} more</li>
            )}
          </ul>
        )}
      </section>
    </>
  );
}
