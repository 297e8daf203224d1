import { Camera, Check, CircleAlert, Plus, Upload } from 'lucide-react';
import { type ChangeEvent, type DragEvent, type ReactNode, useId, useRef, useState } from 'react';
import { missingFiles } from '../../../src/contract/intakes/owed.ts';
import type { UploadField } from '../../../src/contract/intakes/parts.ts';
import { fieldAllows } from '../../../src/contract/intakes/rules.ts';
import type { IntakeMetadata } from '../../../src/contract/intakes/visitor.ts';
import { Button } from '../../ui/button.tsx';
import { cx } from '../../ui/class-names.ts';
import { capitalize } from '../../ui/format.ts';
import { kindsOf, t, words } from '../language.ts';
import { type EarlierFiles, keptIn, replacementsOf, stillRejected } from '../visit/earlier-files.ts';
import { type FileRow, isComing, isDone, isDuplicate } from '../visit/file-rows.ts';
import { acceptOf, type Picked } from '../visit/picked-files.ts';
import type { FileActions } from '../visit/visit-state.ts';
import { EarlierItem } from './earlier-item.tsx';
import { FileItem } from './file-item.tsx';
import { CARD_CLASS } from './layout.tsx';

function describeLimits(field: UploadField, maxFileSize: number): string {
  const limits = { kinds: capitalize(kindsOf(field)), size: words.size(maxFileSize) };
  return t(field.maxFiles > 1 ? 'field.limitEach' : 'field.limit', limits);
}

function describeCount({ minFiles: least, maxFiles: most }: UploadField, count: number): string {
  if (count > 0)
    return count < least && least < most
      ? t('field.addedOfLeast', { count, least })
      : t('field.added', { count, most });
  if (least === 1) return t('field.upTo', { count: most });
  return least === most ? t('field.exactly', { count: most }) : t('field.between', { least, count: most });
}

/** The file whose own button opens the picker. */
type InPlaceOf = Pick<Picked, 'replacing' | 'rejectedId'>;

interface FieldCardProps {
  field: UploadField;
  /** Its place in the list. A field that the owner has removed has none, and takes no more files. */
  number?: number;
  intake: IntakeMetadata;
  rows: FileRow[];
  earlier?: EarlierFiles;
  problem?: string;
  actions?: FileActions;
}

export function FieldCard({
  field,
  number,
  intake,
  rows,
  earlier = [],
  problem,
  actions,
}: FieldCardProps): ReactNode {
  const id = useId();
  const card = useRef<HTMLElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  const camera = useRef<HTMLInputElement>(null);
  const inPlaceOf = useRef<InPlaceOf>(undefined);
  const [isDragged, setDragged] = useState(false);
  const taken = keptIn(earlier, field.id).length + rows.filter(isComing).length;
  const replacements = replacementsOf(earlier, rows);
  const owesReplacement = stillRejected(earlier, rows).length > 0;
  const isFilled = taken > 0 && missingFiles(field, taken) === 0 && !owesReplacement;
  const isComplete = isFilled && rows.every((row) => isDone(row) || isDuplicate(row));
  const isApproved =
    isFilled && rows.length === 0 && earlier.every(({ decision }) => decision === 'approved');
  const takesPhotos = fieldAllows(field, 'jpg');

  const keepFocus = (): void => card.current?.focus({ preventScroll: true });
  const open = (input: HTMLInputElement | null, old?: InPlaceOf): void => {
    inPlaceOf.current = old;
    input?.click();
  };
  const add = (files: FileList | null, old?: InPlaceOf): void => {
    if (!files?.length || !number) return;
    keepFocus();
    actions?.add({ field, files: [...files], ...old });
  };
  const onPicked = ({ target }: ChangeEvent<HTMLInputElement>): void => {
    add(target.files, inPlaceOf.current);
    // Or picking the same file again would go unnoticed.
    target.value = '';
  };
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer.types.includes('Files') || !number) return;
    event.preventDefault();
    setDragged(event.type === 'dragover');
    if (event.type === 'drop') add(event.dataTransfer.files);
  };

  return (
    <section
      ref={card}
      tabIndex={-1}
      aria-labelledby={id}
      aria-describedby={problem && `${id}-problem`}
      data-problem={problem && ''}
      onDragOver={onDrag}
      onDragLeave={onDrag}
      onDrop={onDrag}
      className={cx(
        CARD_CLASS,
        'flex flex-col gap-3 outline-none',
        isDragged ? 'ring-2 ring-accent' : problem && 'border-danger',
      )}
    >
      <div className="flex items-start gap-3">
        <span
          aria-hidden="true"
          className={cx(
            'grid size-7 shrink-0 place-items-center rounded-full text-sm font-semibold',
            isComplete ? 'bg-success text-surface' : 'bg-sunken text-accent',
          )}
        >
          {isComplete ? <Check strokeWidth={3} /> : (number ?? <Plus />)}
        </span>
        <div className="min-w-0 flex-1">
          <div className="flex items-baseline justify-between gap-3">
            <h2 id={id} dir="auto" className="text-[1.0625rem]/7 font-semibold">
              {field.label}
            </h2>
            {number && (
              <span className="shrink-0 text-xs text-muted">
                {t(field.required ? 'page.required' : 'page.optional')}
              </span>
            )}
          </div>
          {field.description && (
            <p dir="auto" className="text-sm whitespace-pre-line text-muted">
              {field.description}
            </p>
          )}
        </div>
      </div>
      {earlier.length + rows.length > 0 && (
        <ul className="space-y-2">
          {earlier.map((file) => (
            <EarlierItem
              key={file.fileId}
              file={file}
              replacement={replacements.get(file)?.name}
              onReplace={number ? () => open(picker.current, { rejectedId: file.fileId }) : undefined}
              onRemove={async () => {
                keepFocus();
                await actions?.takeBack(file.fileId);
              }}
            />
          ))}
          {rows.map((row) => (
            <FileItem
              key={row.id}
              row={row}
              actions={actions}
              onReplace={number ? () => open(picker.current, { replacing: row.id }) : undefined}
              onLeave={keepFocus}
            />
          ))}
        </ul>
      )}
      {number && taken < field.maxFiles && !owesReplacement && !isApproved && (
        <div className="rounded-xl border border-dashed border-line-strong bg-canvas p-3 text-center">
          <div className="flex flex-wrap items-center justify-center gap-2 text-sm">
            <Button
              icon={Upload}
              aria-describedby={`${id} ${id}-limits`}
              onClick={() => open(picker.current)}
              className="min-h-11 pointer-coarse:flex-auto"
            >
              {t(
                taken > 0 ? 'field.addAnother' : field.maxFiles > 1 ? 'field.chooseMany' : 'field.chooseOne',
              )}
            </Button>
            {takesPhotos && (
              <Button
                icon={Camera}
                aria-describedby={id}
                onClick={() => open(camera.current)}
                className="min-h-11 flex-auto not-pointer-coarse:hidden"
              >
                {t('field.takePhoto')}
              </Button>
            )}
            <span className="text-muted pointer-coarse:hidden">
              {t(field.maxFiles > 1 ? 'field.dropMany' : 'field.dropOne')}
            </span>
          </div>
          <p id={`${id}-limits`} className="mt-2.5 text-[0.8125rem] text-muted">
            {field.maxFiles > 1 && (
              <span className="block font-medium text-ink">{describeCount(field, taken)}</span>
            )}
            {describeLimits(field, intake.maxFileSize)}
          </p>
        </div>
      )}
      {problem && (
        <p id={`${id}-problem`} className="flex gap-2 text-sm font-medium text-danger">
          <CircleAlert className="mt-0.5" aria-hidden="true" />
          {problem}
        </p>
      )}
      <input
        ref={picker}
        hidden
        type="file"
        accept={acceptOf(field, intake)}
        multiple={field.maxFiles > 1}
        onChange={onPicked}
      />
      {takesPhotos && (
        <input ref={camera} hidden type="file" accept="image/*" capture="environment" onChange={onPicked} />
      )}
    </section>
  );
}
