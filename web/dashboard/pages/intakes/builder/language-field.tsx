import type { ReactNode } from 'react';
import { LANGUAGES, languageName } from '../../../../../src/contract/intakes/languages/index.ts';
import { Select } from '../../../../ui/index.ts';
import type { SectionProps } from './draft.ts';

const IN_ENGLISH = new Intl.DisplayNames('en', { type: 'language' });

const OPTIONS = [
  { value: '' as const, label: 'Each visitor’s own' },
  ...LANGUAGES.map((value) => ({
    value,
    label: [...new Set([IN_ENGLISH.of(value), languageName(value)])].join(' – '),
  })),
];

export function LanguageField({ draft, change }: SectionProps): ReactNode {
  const effect = draft.language
    ? 'The page and visitors’ mail use it.'
    : 'The page follows the browser, and mail is in English.';
  return (
    <Select
      label="Language"
      name="language"
      hint={`${effect} What you write here is not translated.`}
      options={OPTIONS}
      value={draft.language ?? ''}
      onChange={(language) => change({ language: language || null })}
    />
  );
}
