import { CircleAlert, CircleCheck, FileText, Pause, Play, RotateCw, Upload, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Button, IconButton } from '../../ui/button.tsx';
import { cx } from '../../ui/class-names.ts';
import { formatBytes } from '../../ui/format.ts';
import { Progress } from '../../ui/progress.tsx';
import { Spinner } from '../../ui/spinner.tsx';
import { canContinue, type FileRow, isReplaceable, isSending, RESUMABLE_BYTES } from '../visit/file-rows.ts';
import type { FileActions } from '../visit/visit-state.ts';

const MAX_THUMBNAIL_BYTES = 15 * 1024 ** 2;
const TOUCH_CLASS = 'min-h-11 min-w-11';

/** Phones give every photo the same name, so a picture is the way to tell them apart. */
function Thumbnail({ file }: { file?: File }): ReactNode {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const isPicture =
      file && file.size <= MAX_THUMBNAIL_BYTES && /\.(jpe?g|png|webp|gif|avif|heic)$/i.test(file.name);
    const made = isPicture ? URL.createObjectURL(file) : undefined;
    setUrl(made);
    return () => void (made && URL.revokeObjectURL(made));
  }, [file]);
  if (!url) return <FileText className="size-5" aria-hidden="true" />;
  return (
    <img
      src={url}
      alt=""
      decoding="async"
      onError={() => setUrl(undefined)}
      className="size-10 object-cover"
    />
  );
}

function describe({ state, size, loaded, message }: FileRow): ReactNode {
  const sent = `${formatBytes(loaded)} of ${formatBytes(size)}`;
  switch (state) {
    case 'queued':
      return 'Waiting its turn';
    case 'uploading':
      return message ?? (loaded < size ? sent : 'Finishing…');
    case 'paused':
      return `Paused at ${sent}`;
    case 'checking':
    case 'removing':
      return (
        <>
          <Spinner />
          {state === 'checking' ? 'Checking the file…' : 'Removing…'}
        </>
      );
    case 'done':
      return (
        <>
          <CircleCheck className="text-success" aria-hidden="true" />
          <span className="font-medium text-success">Ready</span> {formatBytes(size)}
        </>
      );
    case 'interrupted':
      return 'This upload was interrupted. Choose the file again to carry on.';
    default:
      return message;
  }
}

interface FileItemProps {
  row: FileRow;
  actions?: FileActions;
  /** Opens the picker for a file to take this one's place. */
  onReplace?(): void;
  /** The pressed button is about to go, and the focus needs a home. */
  onLeave(): void;
}

export function FileItem({ row, actions, onReplace, onLeave }: FileItemProps): ReactNode {
  const { key, name, state } = row;
  const hasFailed = state === 'rejected' || state === 'refused' || state === 'stalled';
  const isPaused = state === 'paused';
  const remove = (): void => {
    onLeave();
    actions?.remove(key);
  };
  const retry = (): void => {
    onLeave();
    actions?.resume(key);
  };
  return (
    <li
      className={cx(
        'animate-appear rounded-xl border py-2 pr-1 pl-2.5',
        hasFailed && 'border-danger/30 bg-danger-soft',
        state === 'interrupted' && 'border-warning/30 bg-warning-soft',
      )}
    >
      <div className="flex items-start">
        <span
          className={cx(
            'mt-0.5 mr-3 grid size-10 shrink-0 place-items-center overflow-hidden rounded-lg',
            hasFailed ? 'bg-danger/10 text-danger' : 'bg-ink/6 text-muted',
          )}
        >
          {hasFailed ? <CircleAlert className="size-5" aria-hidden="true" /> : <Thumbnail file={row.file} />}
        </span>
        <div className="min-w-0 flex-1">
          <p className="line-clamp-2 font-medium">
            <bdi>{name}</bdi>
          </p>
          <p className={cx('flex items-center gap-1.5 text-sm', hasFailed ? 'text-danger' : 'text-muted')}>
            {describe(row)}
          </p>
        </div>
        {(isPaused || (state === 'uploading' && row.size > RESUMABLE_BYTES)) && (
          <IconButton
            icon={isPaused ? Play : Pause}
            label={`${isPaused ? 'Resume' : 'Pause'} ${name}`}
            onClick={() => (isPaused ? actions?.resume(key) : actions?.pause(key))}
            className={TOUCH_CLASS}
          />
        )}
        <IconButton
          icon={X}
          label={`${isSending(row) ? 'Cancel' : state === 'refused' ? 'Dismiss' : 'Remove'} ${name}`}
          disabled={state === 'removing'}
          onClick={remove}
          className={TOUCH_CLASS}
        />
      </div>
      {(state === 'uploading' || isPaused) && (
        <div className="mt-2 mr-1.5 mb-0.5">
          <Progress label={`Upload of ${name}`} value={row.loaded} max={row.size} />
        </div>
      )}
      {canContinue(row) && !isPaused && (
        <Button icon={RotateCw} onClick={retry} className="mt-2 mb-1 ml-13 min-h-10 text-sm">
          Try again<span className="sr-only">: {name}</span>
        </Button>
      )}
      {isReplaceable(row) && onReplace && (
        <Button icon={Upload} onClick={onReplace} className="mt-2 mb-1 ml-13 min-h-10 text-sm">
          {state === 'interrupted' ? 'Choose it again' : 'Replace'}
          <span className="sr-only">: {name}</span>
        </Button>
      )}
    </li>
  );
}
