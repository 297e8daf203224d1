import { type ReactNode, useId } from 'react';
import {
  Button,
  Card,
  Form,
  TextField,
  toast,
  UNSAVED_CHANGES,
  useAction,
  useLeaveWarning,
} from '../../../ui/index.ts';
import { refreshMe, useEdits } from '../../api/index.ts';

interface NameCardProps {
  title: string;
  description: string;
  label: string;
  current: string;
  save: (change: object) => Promise<unknown>;
}

/** Renames the user or the workspace, both of which the sidebar shows. */
export function NameCard({ label, current, save, ...card }: NameCardProps): ReactNode {
  const id = useId();
  const edits = useEdits({ name: current }, (saved) => saved, { name: 'the name' });
  useLeaveWarning(edits.isEdited && UNSAVED_CHANGES);
  const rename = useAction({
    mutationFn: () => edits.save(({ name }, saved) => save({ name, expected: saved })).finally(refreshMe),
    onSuccess: () => toast.success('Saved the name'),
  });
  const footer = (
    <Button type="submit" form={id} loading={rename.isPending}>
      Save name
    </Button>
  );
  return (
    <Card {...card} footer={footer}>
      <Form
        id={id}
        className="max-w-sm space-y-5"
        onSubmit={() => rename.mutate(undefined, { onSuccess: edits.settle })}
        error={rename.error}
      >
        <TextField
          label={label}
          name="name"
          required
          maxLength={100}
          value={edits.draft.name}
          onChange={(name) => edits.change({ name })}
        />
      </Form>
    </Card>
  );
}
