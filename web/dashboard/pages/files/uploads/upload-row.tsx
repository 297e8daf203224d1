import { CircleAlert, CircleCheck, Pause, Play, RotateCw, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { cx, formatBytes, IconButton, Progress, Spinner } from '../../../../ui/index.ts';
import { isUnsent, type Upload } from './upload.ts';
import { pause, remove, resume } from './upload-queue.ts';

function statusOf({ state, note, sentBytes, file }: Upload): string {
  const progress = `${formatBytes(sentBytes)} of ${formatBytes(file.size)}`;
  const words = {
    waiting: 'Waiting',
    sending: progress,
    paused: `Paused at ${progress}`,
    checking: 'Checking and scanning',
  };
  return note ?? words[state as keyof typeof words] ?? formatBytes(file.size);
}

export function UploadRow({ upload }: { upload: Upload }): ReactNode {
  const { state, file } = upload;
  const isLost = state === 'failed' || state === 'refused';
  const isPaused = state === 'paused';
  return (
    <li className="flex items-center gap-1 py-2 pr-2 pl-4">
      <div className="min-w-0 flex-1 pr-2">
        <p title={upload.path} className="truncate font-medium">
          {file.name}
        </p>
        {(state === 'sending' || isPaused) && (
          <div className="py-1">
            <Progress
              label={`Uploading ${file.name}`}
              value={upload.sentBytes}
              max={file.size}
              tone={isPaused ? 'warning' : 'accent'}
            />
          </div>
        )}
        <p className={cx('text-xs tabular-nums wrap-anywhere', isLost ? 'text-danger' : 'text-muted')}>
          {statusOf(upload)}
        </p>
      </div>
      {state === 'failed' && (
        <IconButton icon={RotateCw} label={`Retry ${file.name}`} onClick={() => resume([upload])} />
      )}
      {isUnsent(upload) ? (
        <>
          <IconButton
            icon={isPaused ? Play : Pause}
            label={`${isPaused ? 'Resume' : 'Pause'} ${file.name}`}
            onClick={() => (isPaused ? resume([upload]) : pause(upload))}
          />
          <IconButton icon={X} label={`Cancel ${file.name}`} onClick={() => remove([upload])} />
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
