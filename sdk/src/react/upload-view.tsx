/** The markup of the button, the dropzone and the element. */
import { type ReactNode, useCallback, useEffect, useId, useMemo, useRef } from 'react';
import { fromDrop, fromInput } from '../browser/picked-files.ts';
import { acceptOf } from '../router/rules.ts';
import { FileRow, once, type RowAction } from './file-row.tsx';
import { UNSEEN } from './form-field.tsx';
import { Icon } from './icon.tsx';
import type { Part, PartProps } from './styles.ts';
import type { Uploader, UploaderState } from './uploader.ts';
import { useDrop } from './use-drop.ts';

export type Variant = 'button' | 'dropzone';

/** What the button, the dropzone and the element have in common. */
export interface FieldProps {
  /** Makes it a field of the form around it, with a value for each file. */
  name?: string;
  required?: boolean;
  disabled?: boolean;
  /** Shown above it, and names it for screen readers. */
  label?: ReactNode;
  'aria-label'?: string;
  'aria-labelledby'?: string;
  /** The text of its button. */
  children?: ReactNode;
  /** Adds a button that picks a folder. A dropped one is always taken. */
  folders?: boolean;
  /** Adds a button that opens the camera, on touch screens. `user` is the front one. */
  camera?: boolean | 'user';
  /** Leaves out our styles. Each piece still has its `part` attribute. */
  unstyled?: boolean;
  className?: string;
  classNames?: Partial<Record<Part, string>>;
  /** For the style element, under a content security policy. */
  nonce?: string;
}

interface UploadViewProps extends FieldProps {
  variant: Variant;
  uploader: Uploader;
  state: UploaderState;
  /** Goes last in it, and takes no room. */
  unseen?: ReactNode;
}

export function UploadView({ variant, uploader, state, ...props }: UploadViewProps): ReactNode {
  const { files, rules, wording } = state;
  const { label, disabled, camera, unstyled } = props;
  const id = useId();
  const zone = useRef<HTMLDivElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  const input = useRef<HTMLInputElement>(null);
  /** The row whose own button opened the picker. */
  const askedBy = useRef<string | undefined>(undefined);
  const isZone = variant === 'dropzone';
  const isSingle = rules?.maxFiles === 1;
  const hint = useMemo(() => rules && wording.hint(rules), [rules, wording]);

  // As text, so that a new object with the same classes does not render every row again.
  const classNames = JSON.stringify({ ...props.classNames, root: props.className ?? props.classNames?.root });
  const part = useMemo((): PartProps => {
    const own = JSON.parse(classNames);
    return (name, state) => ({
      part: state ? `${name} ${state}` : name,
      className: [!unstyled && `stowage-${name}`, own[name]].filter(Boolean).join(' ') || undefined,
    });
  }, [classNames, unstyled]);

  const openPicker = useCallback(
    (mode?: { row?: string; folder?: boolean; capture?: string }) => {
      const picker = input.current as HTMLInputElement;
      askedBy.current = mode?.row;
      picker.webkitdirectory = mode?.folder ?? false;
      // Phones open the camera only for an input that takes nothing but pictures.
      picker.accept = mode?.capture ? 'image/*' : (rules && acceptOf(rules)) || '';
      if (mode?.capture) picker.setAttribute('capture', mode.capture);
      else picker.removeAttribute('capture');
      picker.click();
    },
    [rules],
  );

  const takePicked = useCallback(() => {
    const picker = input.current as HTMLInputElement;
    if (picker.files?.length) void uploader.add(fromInput(picker.files), askedBy.current);
    askedBy.current = undefined;
    // So that the same file can be picked again.
    picker.value = '';
  }, [uploader]);
  // Files may have been put there before the page came to life.
  useEffect(takePicked, [takePicked]);

  const takeDropped = useCallback(
    (transfer: DataTransfer) => void uploader.add(fromDrop(transfer)),
    [uploader],
  );
  const isDragging = useDrop(zone, isZone ? takeDropped : undefined);

  const onAction = useCallback(
    (action: RowAction, row: string) => {
      if (action === 'remove') button.current?.focus({ preventScroll: true });
      if (action === 'chooseAgain') openPicker({ row });
      else uploader[action](row);
    },
    [uploader, openPicker],
  );

  const extra = (kind: string) => ({ ...part('extra-button', kind), type: 'button', disabled }) as const;
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset would bring the page's own styles for one
    <div
      {...part('root')}
      role="group"
      aria-label={props['aria-label']}
      aria-labelledby={props['aria-labelledby'] ?? (label ? `${id}label` : undefined)}
    >
      {label && (
        <div {...part('label')} id={`${id}label`}>
          {label}
        </div>
      )}
      {/* biome-ignore lint/a11y: the button inside does the same for the keyboard */}
      <div
        {...part(isZone ? 'zone' : 'bar', isDragging && 'dragging')}
        ref={zone}
        data-dragging={isDragging || undefined}
        onClick={isZone ? once(() => openPicker()) : undefined}
      >
        {isZone && (
          <>
            <div {...part('icon')}>
              <Icon name="upload" />
            </div>
            <div {...part('prompt')}>{wording.say(isSingle ? 'dropFile' : 'dropFiles')}</div>
          </>
        )}
        <div {...part('buttons')}>
          <button
            {...part('button')}
            ref={button}
            type="button"
            disabled={disabled}
            aria-describedby={`${id}hint`}
            onClick={once(() => openPicker())}
          >
            {!isZone && <Icon name="upload" />}
            {props.children ?? wording.say(isSingle ? 'chooseFile' : 'chooseFiles')}
          </button>
          {props.folders && (
            <button {...extra('folder')} onClick={once(() => openPicker({ folder: true }))}>
              {wording.say('chooseFolder')}
            </button>
          )}
          {camera && (
            <button
              {...extra('camera')}
              onClick={once(() => openPicker({ capture: camera === 'user' ? camera : 'environment' }))}
            >
              {wording.say('takePhoto')}
            </button>
          )}
        </div>
        <div {...part('hint')} id={`${id}hint`}>
          {hint}
        </div>
      </div>
      <input ref={input} type="file" hidden multiple={!isSingle} disabled={disabled} onChange={takePicked} />
      {files.length > 0 && (
        <ul {...part('list')}>
          {files.map((file) => (
            <FileRow
              key={file.id}
              {...{ file, wording, part, disabled, onAction }}
              canRemove={Boolean(props.name || rules?.canRemove)}
            />
          ))}
        </ul>
      )}
      <div role="status" style={UNSEEN}>
        {state.announcement}
      </div>
      {props.unseen}
    </div>
  );
}
