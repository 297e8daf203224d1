import { CircleAlert, CircleCheck, FileText, Pause, Play, RotateCw, Upload, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Button, IconButton } from '../../ui/button.tsx';
import { cx } from '../../ui/class-names.ts';
import { Progress } from '../../ui/progress.tsx';
import { Spinner } from '../../ui/spinner.tsx';
import { t, words } from '../language.ts';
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
  const sizes = { sent: words.size(loaded), size: words.size(size) };
  switch (state) {
    case 'uploading':
      return loaded < size ? t('file.progress', sizes) : t('file.finishing');
    case 'paused':
      return t('file.paused', sizes);
    case 'checking':
    case 'removing':
      return (
        <>
          <Spinner />
          {t(`file.${state}`)}
        </>
      );
    case 'done':
      return (
        <>
          <CircleCheck className="text-success" aria-hidden="true" />
          <span className="font-medium text-success">{t('file.ready')}</span> {sizes.size}
        </>
      );
    default:
      return t('file.waiting');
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
        'animate-appear rounded-xl border py-2 ps-2.5 pe-1',
        hasFailed && 'border-danger/30 bg-danger-soft',
        isDuplicate(row) && 'border-dashed',
        state === 'interrupted' && 'border-warning/30 bg-warning-soft',
      )}
    >
      <div className="flex items-start">
        <span
          className={cx(
            'mt-0.5 me-3 grid size-10 shrink-0 place-items-center overflow-hidden rounded-lg',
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
            label={t(isPaused ? 'file.resume' : 'file.pause', { name })}
            onClick={() => (isPaused ? actions?.resume(id) : actions?.pause(id))}
            className={TOUCH_CLASS}
          />
        )}
        <IconButton
          icon={X}
          label={t(
            isSending(row)
              ? 'file.cancel'
              : isUnfit(row) || isDuplicate(row)
                ? 'file.dismiss'
                : 'file.remove',
            { name },
          )}
          disabled={state === 'removing' && !isElsewhere}
          onClick={remove}
          className={TOUCH_CLASS}
        />
      </div>
      {(isUploading || isPaused) && (
        <div className="mt-2 me-1.5 mb-0.5">
          <Progress label={t('file.upload', { name })} value={row.loaded} max={row.size} />
        </div>
      )}
      {canRetry && (
        <Button icon={RotateCw} onClick={retry} className="mt-2 mb-1 ms-13 min-h-10 text-sm">
          {t('page.tryAgain')}
          <span className="sr-only">: {name}</span>
        </Button>
      )}
      {isReplaceable(row) && onReplace && (
        <Button icon={Upload} onClick={onReplace} className="mt-2 mb-1 ms-13 min-h-10 text-sm">
          {t(state === 'interrupted' ? 'file.chooseAgain' : 'file.replace')}
          <span className="sr-only">: {name}</span>
        </Button>
      )}
    </li>
  );
}
