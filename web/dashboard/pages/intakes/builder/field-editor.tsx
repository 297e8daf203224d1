import { ArrowDown, ArrowUp, ChevronRight, GripVertical, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  describeCategories,
  FIELD_CATEGORIES,
  MAX_FILES_PER_FIELD,
  MAX_TEXT_LENGTH,
} from '../../../../../src/contract/intakes/rules.ts';
import {
  CheckboxGroup,
  capitalize,
  cx,
  IconButton,
  plural,
  Select,
  Switch,
  TextArea,
  TextField,
} from '../../../../ui/index.ts';
import type { DraftField } from './draft.ts';

const CATEGORIES = FIELD_CATEGORIES.map((value) => ({
  value,
  label: capitalize(describeCategories({ allowedCategories: [value] })),
}));
const COUNTS = Array.from({ length: MAX_FILES_PER_FIELD }, (_, at) => ({
  value: String(at + 1),
  label: plural(at + 1, 'file'),
}));

interface FieldEditorProps {
  field: DraftField;
  at: number;
  count: number;
  isOpen: boolean;
  isJustAdded: boolean;
  onToggle: () => void;
  onChange: (changes: Partial<DraftField>) => void;
  onMove: (to: number) => void;
  onDrag: (isDragging: boolean) => void;
  onRemove: () => void;
}

function summaryOf(field: DraftField): string {
  const { minFiles, maxFiles } = field;
  const range = minFiles === 1 ? 'up to ' : `${minFiles} to `;
  const amount = (minFiles === maxFiles ? '' : range) + plural(maxFiles, 'file');
  const types = field.allowedCategories.length === 0 ? 'any type' : describeCategories(field);
  return `${field.required ? 'Required' : 'Optional'} · ${amount} · ${types}`;
}

export function FieldEditor(props: FieldEditorProps): ReactNode {
  const { field, at, count, isOpen, isJustAdded, onToggle, onChange, onMove, onDrag, onRemove } = props;
  const called = field.label.trim() || `field ${at + 1}`;
  return (
    <>
      <div className="flex items-start gap-0.5 p-2 pb-1">
        <span
          draggable
          aria-hidden="true"
          title="Drag to reorder"
          className="grid h-9 w-6 shrink-0 cursor-grab place-items-center text-muted max-sm:hidden"
          onDragStart={({ dataTransfer, currentTarget }) => {
            dataTransfer.setData('application/x-intake-field', field.id);
            dataTransfer.setDragImage(currentTarget.parentElement ?? currentTarget, 20, 24);
            onDrag(true);
          }}
          onDragEnd={() => onDrag(false)}
        >
          <GripVertical />
        </span>
        <TextField
          required
          hideLabel
          label={`Label of field ${at + 1}`}
          name={`uploadFields.${at}.label`}
          className="mr-1 min-w-0 flex-1"
          placeholder="Label, such as Passport"
          maxLength={100}
          autoFocus={isJustAdded}
          value={field.label}
          onChange={(label) => onChange({ label })}
        />
        {count > 1 && (
          // `disabled` would drop the focus when a field reaches an end.
          <div className="mt-0.5 flex *:aria-disabled:opacity-40">
            <IconButton
              icon={ArrowUp}
              label={`Move ${called} up`}
              aria-disabled={at === 0}
              onClick={() => onMove(at - 1)}
            />
            <IconButton
              icon={ArrowDown}
              label={`Move ${called} down`}
              aria-disabled={at === count - 1}
              onClick={() => onMove(at + 1)}
            />
            <IconButton icon={Trash2} label={`Remove ${called}`} onClick={onRemove} />
          </div>
        )}
      </div>
      <button
        type="button"
        aria-expanded={isOpen}
        className="relative flex w-full items-center gap-1.5 rounded-lg px-3 pt-1 pb-2 text-left text-[0.8125rem] text-muted hover:text-ink"
        onClick={onToggle}
      >
        <ChevronRight className={cx('transition-transform', isOpen && 'rotate-90')} aria-hidden="true" />
        <span className="sr-only">Settings of {called}: </span>
        {summaryOf(field)}
      </button>
      {isOpen && (
        <div className="space-y-4 rounded-b-lg border-t bg-canvas p-3 sm:p-4">
          <TextArea
            optional
            label="Instructions"
            name={`uploadFields.${at}.description`}
            rows={2}
            maxLength={MAX_TEXT_LENGTH}
            value={field.description ?? ''}
            onChange={(description) => onChange({ description })}
          />
          <div className="grid items-center gap-x-8 gap-y-4 sm:grid-cols-2">
            <div className="grid grid-cols-2 gap-3">
              <Select
                label="At least"
                value={String(field.minFiles)}
                options={COUNTS}
                onChange={(least) =>
                  onChange({ minFiles: Number(least), maxFiles: Math.max(Number(least), field.maxFiles) })
                }
              />
              <Select
                label="At most"
                value={String(field.maxFiles)}
                options={COUNTS}
                onChange={(most) =>
                  onChange({ maxFiles: Number(most), minFiles: Math.min(Number(most), field.minFiles) })
                }
              />
            </div>
            <Switch
              label="Required"
              description="Needed in order to submit."
              checked={field.required}
              onChange={(required) => onChange({ required })}
            />
          </div>
          <CheckboxGroup
            label="File types"
            hint="With none ticked, every supported type is taken."
            columns={2}
            options={CATEGORIES}
            value={field.allowedCategories}
            onChange={(allowedCategories) => onChange({ allowedCategories })}
          />
        </div>
      )}
    </>
  );
}
