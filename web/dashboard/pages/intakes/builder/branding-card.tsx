import type { ReactNode } from 'react';
import { MAX_TEXT_LENGTH } from '../../../../../src/contract/intakes/rules.ts';
import { Card, CONTROL_CLASS, cx, Field, TextArea } from '../../../../ui/index.ts';
import type { SectionProps } from './draft.ts';
import { LogoField } from './logo-field.tsx';

export function isColor(text: string): boolean {
  return /^#[\da-f]{6}$/i.test(text);
}

export function BrandingCard({ draft, change }: SectionProps): ReactNode {
  return (
    <Card title="Branding">
      <div className="space-y-5">
        <LogoField value={draft.logo} onChange={(logo) => change({ logo })} />
        <Field label="Colour" name="branding.color" hint="Such as #1a73e8. Empty for the standard colour.">
          {(control) => (
            <div className="flex max-w-52 gap-2">
              <input
                type="color"
                aria-label="Pick a colour"
                className="h-9 w-11 shrink-0 cursor-pointer rounded-lg border border-control bg-surface px-1 py-0.5"
                value={isColor(draft.color) ? draft.color : '#808080'}
                onChange={({ target }) => change({ color: target.value })}
              />
              <input
                {...control}
                className={cx(CONTROL_CLASS, 'h-9 px-3 font-mono')}
                placeholder="Standard"
                spellCheck={false}
                value={draft.color}
                onChange={({ target }) => change({ color: target.value.trim().replace(/^#*(?=[^#])/, '#') })}
              />
            </div>
          )}
        </Field>
        <TextArea
          optional
          label="Thank-you text"
          name="branding.thankYouText"
          hint="Shown on the receipt."
          rows={2}
          maxLength={MAX_TEXT_LENGTH}
          value={draft.thankYouText}
          onChange={(thankYouText) => change({ thankYouText })}
        />
      </div>
    </Card>
  );
}
