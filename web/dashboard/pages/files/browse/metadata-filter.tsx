import { type ReactNode, useState } from 'react';
import { FormDialog, TextField } from '../../../../ui/index.ts';
import { type Address, useAddress } from '../address.ts';

export interface Pair {
  key: string;
  value: string;
}

export function pairIn({ metadataKey: key, metadataValue: value }: Address): Pair | undefined {
  return key && value ? { key, value } : undefined;
}

/** One person's files are rarely in one folder, so this looks in the whole project. */
export function withPair({ key, value }: Pair): Address {
  return { metadataKey: key, metadataValue: value, view: 'all', folderId: undefined, fileId: undefined };
}

export function PairFields({
  value: pair,
  onChange,
}: {
  value: Pair;
  onChange: (pair: Pair) => void;
}): ReactNode {
  const exact = { required: true, autoComplete: 'off', autoCapitalize: 'off', spellCheck: false };
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <TextField
        {...exact}
        label="Key"
        placeholder="userId"
        value={pair.key}
        onChange={(key) => onChange({ ...pair, key })}
      />
      <TextField
        {...exact}
        label="Value"
        placeholder="42"
        value={pair.value}
        onChange={(value) => onChange({ ...pair, value })}
      />
    </div>
  );
}

export function MetadataFilterDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [address, go] = useAddress();
  const [pair, setPair] = useState(pairIn(address) ?? { key: '', value: '' });
  return (
    <FormDialog
      size="sm"
      title="Filter by metadata"
      description="Shows the project’s files that were uploaded with exactly this pair."
      submitLabel="Show files"
      onClose={onClose}
      onSubmit={() => {
        go(withPair(pair));
        onClose();
      }}
    >
      <PairFields value={pair} onChange={setPair} />
    </FormDialog>
  );
}
