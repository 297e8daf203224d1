import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type ReactNode, useState, useSyncExternalStore } from 'react';
import { isUnsent } from '../../../../../sdk/src/browser.ts';
import { Button, formatCount, IconButton, Progress, plural } from '../../../../ui/index.ts';
import { idsOf } from '../chosen.ts';
import { CopiesDialog } from './copies-dialog.tsx';
import { UploadRow } from './upload-row.tsx';
import { type Queue, type Upload, useUploads } from './workspace-uploads.ts';

const ROWS_AT_ONCE = 60;
/** A long list starts with what is moving or has gone wrong. */
const URGENCY: Upload['state'][] = [
  'uploading',
  'paused',
  'failed',
  'refused',
  'interrupted',
  'checking',
  'waiting',
  'reading',
  'done',
];

function sum(list: Upload[], of: (upload: Upload) => number): number {
  return list.reduce((total, upload) => total + of(upload), 0);
}

/** On every page of the workspace, while there is something to tell. */
export function UploadTray(): ReactNode {
  const { queue, preparing, question } = useUploads();
  const all = useSyncExternalStore(queue.subscribe, queue.getItems).filter(
    ({ isElsewhere, state }) => !isElsewhere && state !== 'removing',
  );
  const preparingCount = useSyncExternalStore(preparing.subscribe, preparing.get);
  const asked = useSyncExternalStore(question.subscribe, question.get);
  return (
    <>
      {all.length + preparingCount > 0 && <Tray queue={queue} all={all} preparingCount={preparingCount} />}
      {asked && <CopiesDialog {...asked} />}
    </>
  );
}

function Tray({
  queue,
  all,
  preparingCount,
}: {
  queue: Queue;
  all: Upload[];
  preparingCount: number;
}): ReactNode {
  const [isOpen, setOpen] = useState(true);
  const [rowCount, setRowCount] = useState(ROWS_AT_ONCE);
  const those = (...states: Upload['state'][]): Upload[] => all.filter(({ state }) => states.includes(state));
  const unsent = all.filter(isUnsent);
  const done = those('done').length;
  const lost = those('failed', 'refused').length;
  const cut = those('interrupted').length;
  const counted = [...unsent, ...those('checking', 'done')];
  const expected = counted.length + preparingCount;
  const isBusy = expected > done;
  const title = [
    isBusy
      ? `${formatCount(done)} of ${plural(expected, 'file')} uploaded`
      : done > 0 && `${plural(done, 'file')} uploaded`,
    lost > 0 && `${formatCount(lost)} failed`,
    cut > 0 && `${formatCount(cut)} interrupted`,
  ]
    .filter(Boolean)
    .join(', ');
  const shown = (all.length <= ROWS_AT_ONCE ? all : URGENCY.flatMap((state) => those(state))).slice(
    0,
    rowCount,
  );

  function clear(): void {
    queue.forget(idsOf(those('done', 'refused')));
    queue.remove(idsOf(those('failed', 'interrupted')));
  }

  return (
    <>
      {/* Room to scroll the last rows out from under it. */}
      <div className={isOpen ? 'h-56' : undefined} />
      <section
        aria-label="Uploads"
        className="fixed right-3 bottom-3 z-20 w-[min(24rem,100vw-1.5rem)] animate-rise overflow-clip rounded-xl border bg-surface shadow-float"
      >
        <div className="flex items-center gap-1 py-2 pr-2 pl-4">
          <h2 aria-live="polite" className="min-w-0 flex-1 font-semibold">
            {title}
          </h2>
          {those('failed').length > 1 && (
            <Button size="sm" variant="ghost" onClick={() => queue.resume(idsOf(those('failed')))}>
              Retry all
            </Button>
          )}
          {unsent.length > 1 && (
            <Button size="sm" variant="ghost" onClick={() => queue.remove(idsOf(unsent))}>
              Cancel all
            </Button>
          )}
          <IconButton
            icon={isOpen ? ChevronDown : ChevronUp}
            label={isOpen ? 'Hide the uploads' : 'Show the uploads'}
            onClick={() => setOpen(!isOpen)}
          />
          {!isBusy && <IconButton icon={X} label="Clear the uploads" onClick={clear} />}
        </div>
        {isBusy && counted.length > 1 && (
          <div className="px-4 pb-3">
            <Progress
              label="All uploads"
              value={sum(counted, (upload) => upload.loaded)}
              max={sum(counted, (upload) => upload.size)}
            />
          </div>
        )}
        {isOpen && cut > 0 && (
          <p className="border-t bg-warning-soft px-4 py-2.5 text-[0.8125rem]">
            {plural(cut, 'file')} had not arrived when the page closed. Pick the same files or folder again,
            in the same place. You can skip what is there already.
          </p>
        )}
        {isOpen && all.length > 0 && (
          <ul
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
            tabIndex={0}
            aria-label="Each upload"
            className="relative max-h-[min(15rem,35dvh)] divide-y overflow-y-auto border-t -outline-offset-2"
          >
            {shown.map((upload) => (
              <UploadRow key={upload.id} upload={upload} queue={queue} />
            ))}
            {all.length > shown.length && (
              <li className="px-4 py-2.5">
                <Button size="sm" onClick={() => setRowCount(rowCount * 2)}>
                  Show {formatCount(Math.min(rowCount, all.length - rowCount))} more
                </Button>
              </li>
            )}
          </ul>
        )}
      </section>
    </>
  );
}
