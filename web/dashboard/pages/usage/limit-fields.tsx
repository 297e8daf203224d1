import type { ReactNode } from 'react';
import { formatLimit, LIMIT_NAMES, LIMITS } from '../../../../src/contract/dashboard/limit-labels.ts';
import { type Limits, withOverrides } from '../../../../src/contract/plans.ts';
import { FieldGroup, TextField } from '../../../ui/index.ts';
import { type OverrideTexts, textsToOverrides } from './override-text.ts';

interface LimitFieldsProps {
  label: string;
  /** Of the request, under which the server names a wrong limit. */
  member: 'limits' | 'overrides';
  /** What empty fields mean, once that is known. */
  base: Limits | undefined;
  texts: OverrideTexts;
  onChange: (change: Partial<OverrideTexts>) => void;
  children: ReactNode;
}

export function LimitFields({ label, member, base, texts, onChange, children }: LimitFieldsProps): ReactNode {
  const limits = base && withOverrides(base, textsToOverrides(texts).overrides);
  return (
    <FieldGroup label={label}>
      <p className="-mt-1 mb-3 text-muted">{children}</p>
      <div className="grid gap-4 sm:grid-cols-3">
        {LIMIT_NAMES.map((name) => (
          <TextField
            key={name}
            label={LIMITS[name].label}
            name={`${member}.${name}`}
            autoComplete="off"
            placeholder={limits && formatLimit(name, limits[name])}
            value={texts[name]}
            onChange={(text) => onChange({ [name]: text })}
          />
        ))}
      </div>
    </FieldGroup>
  );
}
