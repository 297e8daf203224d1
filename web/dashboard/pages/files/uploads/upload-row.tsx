import { CircleAlert, CircleCheck, Pause, Play, RotateCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isUnsent } from '../../../../../sdk/src/browser.ts';
import { cx, formatBytes, IconButton, Progress, Spinner } from '../../../../ui/index.ts';
import type { Queue, Upload } from './workspace-uploads.ts';

function statusOf({ state, error, retrying, loaded, size, isFromUrl, result }: Upload): string {
  if (retrying)
    return retrying.offline ? 'Waiting for a connection' : `Trying again. ${retrying.error.message}`;
  if (state === 'interrupted') return 'Not uploaded. Pick it again.';
  const progress = `${formatBytes(loaded)} of ${formatBytes(size)}`;
  const words: Partial<Record<Upload['state'], string>> = {
    uploading: progress,
    paused: `Paused at ${progress}`,
    checking: isFromUrl ? 'Fetching and scanning' : 'Checking and scanning',
    done: formatBytes(result?.size ?? size),
  };
  return error?.message ?? words[state] ?? 'Waiting';
}

export function UploadRow({ upload, queue }: { upload: Upload; queue: Queue }): ReactNode {
  const { id, state } = upload;
  const { name } = upload.result ?? upload;
  const isLost = state === 'failed' || state === 'refused' || state === 'interrupted';
  const isPaused = state === 'paused';
  return (
    <li className="flex items-center gap-1 py-2 pr-2 pl-4">
      <div className="min-w-0 flex-1 pr-2">
        <p title={name} className="truncate font-medium">
          {name}
        </p>
        {(state === 'uploading' || isPaused) && (
          <div className="py-1">
            <Progress
              label={`Uploading ${name}`}
              value={upload.loaded}
              max={upload.size}
              tone={isPaused ? 'warning' : 'accent'}
            />
          </div>
        )}
        <p className={cx('text-xs tabular-nums wrap-anywhere', isLost ? 'text-danger' : 'text-muted')}>
          {statusOf(upload)}
        </p>
      </div>
      {state === 'failed' && (
        <IconButton icon={RotateCw} label={`Retry ${name}`} onClick={() => queue.resume(id)} />
      )}
      {isUnsent(upload) ? (
        <>
          <IconButton
            icon={isPaused ? Play : Pause}
            label={`${isPaused ? 'Resume' : 'Pause'} ${name}`}
            disabled={state === 'reading'}
            onClick={() => (isPaused ? queue.resume(id) : queue.pause(id))}
          />
          <IconButton icon={X} label={`Cancel ${name}`} onClick={() => queue.remove(id)} />
        </>
      ) : (
        <span className="grid size-8 shrink-0 place-items-center">
          {state === 'checking' && <Spinner />}
          {state === 'done' && <CircleCheck role="img" aria-label="Uploaded" className="text-success" />}
          {isLost && <CircleAlert role="img" aria-label="Failed" className="text-danger" />}
        </span>
      )}
    </li>
  );
}
