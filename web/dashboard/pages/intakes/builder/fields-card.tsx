import { Plus } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { MAX_FIELDS } from '../../../../../src/contract/intakes/rules.ts';
import { Button, Card, cx } from '../../../../ui/index.ts';
import { type DraftField, newField, type SectionProps } from './draft.ts';
import { FieldEditor } from './field-editor.tsx';

export function FieldsCard({ draft: { fields }, change, saved }: SectionProps): ReactNode {
  const [openId, setOpenId] = useState(saved ? undefined : fields[0]?.id);
  const [addedId, setAddedId] = useState<string>();
  const [dragged, setDragged] = useState<DraftField>();
  const [overId, setOverId] = useState<string>();
  const [news, setNews] = useState('');
  const list = useRef<HTMLOListElement>(null);
  const without = (field: DraftField): DraftField[] => fields.filter(({ id }) => id !== field.id);

  function move(field: DraftField, to: number): void {
    if (to < 0 || to >= fields.length) return;
    const others = without(field);
    change({ fields: [...others.slice(0, to), field, ...others.slice(to)] });
    setNews(`${field.label || 'The field'} is now ${to + 1} of ${fields.length}`);
  }

  function add(): void {
    const field = newField();
    change({ fields: [...fields, field] });
    setOpenId(field.id);
    setAddedId(field.id);
  }

  function remove(field: DraftField): void {
    change({ fields: without(field) });
    setNews(`${field.label || 'The field'} was removed`);
    list.current?.focus({ preventScroll: true });
  }

  return (
    <Card
      title="Files to collect"
      description="One field for each thing you need, in the order visitors see them."
    >
      <ol ref={list} tabIndex={-1} aria-label="Fields" className="space-y-2 outline-none">
        {fields.map((field, at) => (
          <li
            key={field.id}
            className={cx(
              'rounded-lg border border-line-strong bg-surface',
              dragged?.id === field.id && 'opacity-50',
              dragged && overId === field.id && 'outline-2 outline-accent',
            )}
            onDragOver={(event) => {
              if (!dragged) return;
              event.preventDefault();
              setOverId(field.id);
            }}
            onDrop={(event) => {
              if (!dragged) return;
              event.preventDefault();
              move(dragged, at);
            }}
          >
            <FieldEditor
              field={field}
              at={at}
              count={fields.length}
              isOpen={openId === field.id}
              isJustAdded={addedId === field.id}
              onToggle={() => setOpenId(openId === field.id ? undefined : field.id)}
              onChange={(changes) =>
                change({
                  fields: fields.map((other) => (other === field ? { ...field, ...changes } : other)),
                })
              }
              onMove={(to) => move(field, to)}
              onDrag={(isDragging) => setDragged(isDragging ? field : undefined)}
              onRemove={() => remove(field)}
            />
          </li>
        ))}
      </ol>
      {fields.length < MAX_FIELDS && (
        <Button icon={Plus} className="mt-3" onClick={add}>
          Add field
        </Button>
      )}
      <p role="status" className="sr-only">
        {news}
      </p>
    </Card>
  );
}
