import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useId, useState } from 'react';
import { Button, Card, Form, TextField, toast } from '../../../ui/index.ts';
import { refreshMe } from '../../api/index.ts';

interface NameCardProps {
  title: string;
  description: string;
  label: string;
  current: string;
  save: (name: string) => Promise<unknown>;
}

/** Renames the user or the workspace, both of which the sidebar shows. */
export function NameCard({ label, current, save, ...card }: NameCardProps): ReactNode {
  const id = useId();
  const [name, setName] = useState(current);
  const rename = useMutation({
    mutationFn: () => save(name).then(refreshMe),
    onSuccess: () => toast.success('Saved the name'),
  });
  const footer = (
    <Button type="submit" form={id} loading={rename.isPending}>
      Save name
    </Button>
  );
  return (
    <Card {...card} footer={footer}>
      <Form id={id} className="max-w-sm space-y-5" onSubmit={() => rename.mutate()} error={rename.error}>
        <TextField label={label} name="name" required maxLength={100} value={name} onChange={setName} />
      </Form>
    </Card>
  );
}
