import { CircleAlert, CircleCheck, FileText, Pause, Play, RotateCw, Upload, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Button, IconButton } from '../../ui/button.tsx';
import { cx } from '../../ui/class-names.ts';
import { formatBytes } from '../../ui/format.ts';
import { Progress } from '../../ui/progress.tsx';
import { Spinner } from '../../ui/spinner.tsx';
import { explainRow } from '../visit/explanations.ts';
import {
  type FileRow,
  isDuplicate,
  isReplaceable,
  isSending,
  isUnfit,
  RESUMABLE_BYTES,
} from '../visit/file-rows.ts';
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

function describe(row: FileRow): ReactNode {
  const { state, size, loaded } = row;
  const message = explainRow(row);
  if (message) return message;
  const sent = `${formatBytes(loaded)} of ${formatBytes(size)}`;
  switch (state) {
    case 'uploading':
      return loaded < size ? sent : 'Finishing…';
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
    default:
      return 'Waiting its turn';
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
  const { id, name, state, error, isElsewhere } = row;
  const canRetry = !isElsewhere && (state === 'failed' || (state === 'removing' && error !== undefined));
  const hasFailed = state === 'refused' || canRetry;
  const isPaused = state === 'paused' && !isElsewhere;
  const isUploading = state === 'uploading' && !isElsewhere;
  const remove = (): void => {
    onLeave();
    actions?.remove(id);
  };
  const retry = (): void => {
    onLeave();
    actions?.resume(id);
  };
  return (
    <li
      data-unfit={isUnfit(row) || undefined}
      className={cx(
        'animate-appear rounded-xl border py-2 pr-1 pl-2.5',
        hasFailed && 'border-danger/30 bg-danger-soft',
        isDuplicate(row) && 'border-dashed',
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
        {(isPaused || (isUploading && row.size > RESUMABLE_BYTES)) && (
          <IconButton
            icon={isPaused ? Play : Pause}
            label={`${isPaused ? 'Resume' : 'Pause'} ${name}`}
            onClick={() => (isPaused ? actions?.resume(id) : actions?.pause(id))}
            className={TOUCH_CLASS}
          />
        )}
        <IconButton
          icon={X}
          label={`${isSending(row) ? 'Cancel' : isUnfit(row) || isDuplicate(row) ? 'Dismiss' : 'Remove'} ${name}`}
          disabled={state === 'removing' && !isElsewhere}
          onClick={remove}
          className={TOUCH_CLASS}
        />
      </div>
      {(isUploading || isPaused) && (
        <div className="mt-2 mr-1.5 mb-0.5">
          <Progress label={`Upload of ${name}`} value={row.loaded} max={row.size} />
        </div>
      )}
      {canRetry && (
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
