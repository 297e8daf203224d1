import { Bookmark, LayoutTemplate, type LucideIcon, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type {
  Template,
  TemplateSettings,
  TemplateSummary,
} from '../../../../../src/contract/intakes/templates.ts';
import {
  Button,
  Card,
  ConfirmDialog,
  Dialog,
  IconButton,
  QueryBoundary,
  toast,
  useAction,
} from '../../../../ui/index.ts';
import { useWholeList, useWorkspace, useWorkspaceMutation } from '../../../api/index.ts';
import { STARTERS } from './starters.ts';

const GRID_CLASS = 'mt-2 grid gap-2 sm:grid-cols-2';

interface TileProps {
  icon: LucideIcon;
  name: string;
  fieldLabels: string[];
  onChoose: () => void;
  onDelete?: () => void;
}

function Tile({ icon: Icon, name, fieldLabels, onChoose, onDelete }: TileProps): ReactNode {
  return (
    <li className="flex min-w-0 items-start rounded-xl border border-line-strong hover:bg-sunken">
      <button
        type="button"
        className="flex min-w-0 flex-1 gap-3 self-stretch rounded-xl p-3 text-left"
        onClick={onChoose}
      >
        <span className="grid size-9 shrink-0 place-items-center rounded-lg bg-accent-soft text-accent">
          <Icon aria-hidden="true" />
        </span>
        <span className="min-w-0 wrap-anywhere">
          <span className="block font-medium">{name}</span>
          <span className="line-clamp-2 text-[0.8125rem] text-muted">{fieldLabels.join(' · ')}</span>
        </span>
      </button>
      {onDelete && <IconButton icon={Trash2} label={`Delete ${name}`} className="m-1.5" onClick={onDelete} />}
    </li>
  );
}

type Choose = (name: string, settings: TemplateSettings) => void;

function OwnTemplates({ onChoose }: { onChoose: Choose }): ReactNode {
  const { api } = useWorkspace();
  const templates = useWholeList<TemplateSummary>('/intake-templates');
  const [deleting, setDeleting] = useState<TemplateSummary>();
  const open = useAction({
    mutationFn: (id: string) => api.get<{ template: Template }>(`/intake-templates/${id}`),
    onSuccess: ({ template }) => onChoose(template.name, template.settings),
    onError(error) {
      toast.error(error);
      void templates.refetch();
    },
  });
  const remove = useWorkspaceMutation((_api, id: string) => api.delete(`/intake-templates/${id}`), {
    success: 'Template deleted',
  });
  return (
    <section>
      <h3 className="font-semibold">This workspace’s</h3>
      <QueryBoundary
        query={templates}
        empty={<p className="mt-1 text-muted">None yet. In any intake’s menu, choose “Save as template”.</p>}
      >
        {(rows) => (
          <ul className={GRID_CLASS}>
            {rows.map((row) => (
              <Tile
                key={row.id}
                icon={Bookmark}
                name={row.name}
                fieldLabels={row.fieldLabels}
                onChoose={() => open.mutate(row.id)}
                onDelete={() => setDeleting(row)}
              />
            ))}
          </ul>
        )}
      </QueryBoundary>
      {deleting && (
        <ConfirmDialog
          title="Delete this template?"
          description={`“${deleting.name}” is deleted for the whole workspace. Intakes that were made from it stay as they are.`}
          confirmLabel="Delete template"
          onConfirm={() => remove.mutateAsync(deleting.id)}
          onClose={() => setDeleting(undefined)}
        />
      )}
    </section>
  );
}

interface TemplatePickerProps {
  isEdited: boolean;
  onChoose: (settings: TemplateSettings) => void;
}

/** Above the form of a new intake. */
export function TemplatePicker({ isEdited, onChoose }: TemplatePickerProps): ReactNode {
  const seesOwn = useWorkspace().canEverywhere('intake:view');
  const [isOpen, setOpen] = useState(false);
  const [chosen, setChosen] = useState<string>();
  const choose: Choose = (name, settings) => {
    onChoose(settings);
    setChosen(name);
    setOpen(false);
  };
  return (
    <Card>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <p aria-live="polite" className="min-w-0 flex-1 basis-56 text-muted wrap-anywhere">
          {chosen
            ? `Filled in from “${chosen}”. Change whatever you like.`
            : 'Start with a ready list, such as for a tax return or a new employee.'}
        </p>
        <Button icon={LayoutTemplate} onClick={() => setOpen(true)}>
          Use a template
        </Button>
      </div>
      {isOpen && (
        <Dialog
          size="lg"
          title="Templates"
          description={
            isEdited
              ? 'Choosing one replaces the fields, questions and texts that are in the form now.'
              : 'A template fills in the form. Nothing is saved until you save.'
          }
          onClose={() => setOpen(false)}
        >
          <div className="space-y-5">
            {seesOwn && <OwnTemplates onChoose={choose} />}
            <section>
              <h3 className="font-semibold">Ready-made</h3>
              <ul className={GRID_CLASS}>
                {STARTERS.map(({ icon, name, settings }) => (
                  <Tile
                    key={name}
                    icon={icon}
                    name={name}
                    fieldLabels={settings.uploadFields.map(({ label }) => label)}
                    onChoose={() => choose(name, settings)}
                  />
                ))}
              </ul>
            </section>
          </div>
        </Dialog>
      )}
    </Card>
  );
}
