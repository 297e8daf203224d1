import { type MouseEvent, memo, type ReactNode, useState } from 'react';
import { Icon, type IconName } from './icon.tsx';
import type { MessageKey, Wording } from './messages.ts';
import type { PartProps } from './styles.ts';
import type { ListedFile } from './types.ts';

export type RowAction = 'pause' | 'resume' | 'remove' | 'chooseAgain';

interface FileRowProps {
  file: ListedFile;
  wording: Wording;
  part: PartProps;
  /** Whether taking a sent file off the list undoes anything. */
  canRemove: boolean;
  disabled?: boolean;
  onAction(action: RowAction, id: string): void;
}

/** The second click of a double click would land on whatever took the button's place. */
export const once = (act: (button: Element) => void) => (event: MouseEvent) => {
  event.stopPropagation();
  if (event.detail < 2) act(event.currentTarget);
};

function statusOf(file: ListedFile, wording: Wording): string {
  const { state, error, retrying } = file;
  if (error) return error.message;
  if (file.isElsewhere) return wording.say('elsewhere');
  if (retrying) return wording.say(retrying.offline ? 'offline' : 'retrying');
  const key = state === 'reading' || state === 'refused' ? 'waiting' : state;
  return wording.say(key, { sent: wording.size(file.loaded), size: wording.size(file.size) });
}

function nextStepOf({ state, canPause }: ListedFile): [RowAction, MessageKey, IconName] | undefined {
  if (canPause) return ['pause', 'pause', 'pause'];
  if (state === 'paused') return ['resume', 'resume', 'resume'];
  if (state === 'failed') return ['resume', 'retry', 'retry'];
  return state === 'interrupted' ? ['chooseAgain', 'chooseAgain', 'upload'] : undefined;
}

export const FileRow = memo(
  ({ file, wording, part, canRemove, disabled, onAction }: FileRowProps): ReactNode => {
    const { id, name, state, previewUrl, isElsewhere } = file;
    // Only some browsers can show a HEIC photo.
    const [brokenUrl, setBrokenUrl] = useState<string>();
    const hasProblem = state === 'failed' || state === 'refused';
    const isSent = state === 'checking' || state === 'done';
    const isDismissed = state === 'refused' || state === 'duplicate' || (isSent && !canRemove);
    const isStopped = state === 'done' || state === 'failed' || state === 'interrupted';
    const nextStep = nextStepOf(file);

    const button = (action: RowAction, key: MessageKey, icon: IconName): ReactNode => (
      <button
        {...part('action')}
        type="button"
        disabled={disabled}
        aria-label={wording.say(key, { name })}
        title={wording.say(key, { name })}
        onClick={once((pressed) => {
          // This button is about to go, and the focus would go with it.
          if (key === 'retry' || key === 'chooseAgain') (pressed.nextElementSibling as HTMLElement).focus();
          onAction(action, id);
        })}
      >
        <Icon name={icon} />
      </button>
    );

    return (
      <li {...part('file', state)} data-state={state} data-problem={hasProblem || undefined}>
        <div {...part('preview')}>
          {previewUrl && previewUrl !== brokenUrl && !hasProblem ? (
            <img
              {...part('thumbnail')}
              src={previewUrl}
              alt=""
              width={48}
              loading="lazy"
              decoding="async"
              onError={() => setBrokenUrl(previewUrl)}
            />
          ) : (
            <Icon name={hasProblem ? 'problem' : 'file'} />
          )}
        </div>
        <div {...part('details')}>
          <div {...part('name')} title={name}>
            <bdi>{name}</bdi>
          </div>
          <div {...part('status')}>
            {state === 'done' && <Icon name="done" />}
            <bdi>{statusOf(file, wording)}</bdi>
          </div>
          {(state === 'uploading' || state === 'paused') && !isElsewhere && (
            <progress
              {...part('progress')}
              aria-label={wording.say('progress', { name })}
              value={file.loaded}
              max={file.size}
            />
          )}
        </div>
        {!isElsewhere && nextStep && button(...nextStep)}
        {!isElsewhere && button('remove', isDismissed ? 'dismiss' : isStopped ? 'remove' : 'cancel', 'close')}
      </li>
    );
  },
);
