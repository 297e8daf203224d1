import type { ReactNode } from 'react';
import type { CustomQuestion, ResponseValue } from '../../../src/contract/intakes/custom-questions.ts';
import { MAX_RESPONSE_LENGTH } from '../../../src/contract/intakes/rules.ts';
import { FieldGroup } from '../../ui/field.tsx';
import { Select } from '../../ui/select.tsx';
import { TextArea, TextField } from '../../ui/text-field.tsx';
import { t } from '../language.ts';
import { writeNumber } from '../visit/responses.ts';

/** Up to this many options are all on show. More go in a list that opens. */
const MOST_ON_SHOW = 5;
/** The browser gives no value for one, which would pass for an answer left empty. */
const HALF_A_DATE = '?';
const BOX_CLASS =
  'flex min-h-12 min-w-0 cursor-pointer items-start gap-3 rounded-lg border border-control p-3 has-checked:border-accent has-checked:bg-accent/6';
const MARK_CLASS = 'mt-0.5 size-5! shrink-0 accent-accent';

interface CustomQuestionProps {
  question: CustomQuestion;
  value: ResponseValue | null;
  problem?: string;
  onChange(value: ResponseValue | null): void;
}

function Options({ question, value, problem, onChange }: CustomQuestionProps): ReactNode {
  const { key, label, required, options } = question;
  const choices: [ResponseValue, string][] = options?.map((option) => [option, option]) ?? [
    [true, t('response.yes')],
    [false, t('response.no')],
  ];
  return (
    <FieldGroup label={label} optional={!required && t('page.optional')} error={problem}>
      <div className={options ? 'grid gap-2' : 'grid grid-cols-2 gap-2'}>
        {choices.map(([choice, text]) => (
          <label key={text} className={BOX_CLASS}>
            <input
              type="radio"
              name={`responses.${key}`}
              className={MARK_CLASS}
              checked={value === choice}
              onChange={() => onChange(choice)}
            />
            <bdi className="min-w-0">{text}</bdi>
          </label>
        ))}
      </div>
      {!required && value !== null && (
        <button type="button" className="link mt-1 min-h-8 text-sm" onClick={() => onChange(null)}>
          {t('response.clear')}
        </button>
      )}
    </FieldGroup>
  );
}

function Consent({
  question: { label, required },
  value,
  problem,
  onChange,
}: CustomQuestionProps): ReactNode {
  return (
    <FieldGroup hideLabel label={t(required ? 'page.required' : 'page.optional')} error={problem}>
      <label className={BOX_CLASS}>
        <input
          type="checkbox"
          className={MARK_CLASS}
          checked={value === true}
          onChange={({ target }) => onChange(target.checked)}
        />
        <bdi className="min-w-0 flex-1 whitespace-pre-line">{label}</bdi>
        {!required && <span className="mt-1 text-xs text-muted">{t('page.optional')}</span>}
      </label>
    </FieldGroup>
  );
}

export function CustomQuestionField(props: CustomQuestionProps): ReactNode {
  const { question, value, problem, onChange } = props;
  const { key, label, type, required, options = [] } = question;
  if (type === 'consent') return <Consent {...props} />;
  if (type === 'yes_no' || (type === 'choice' && options.length <= MOST_ON_SHOW))
    return <Options {...props} />;
  const control = {
    label,
    name: `responses.${key}`,
    optional: !required && t('page.optional'),
    'aria-required': required,
    error: problem,
    value: typeof value === 'number' ? writeNumber(value) : String(value ?? ''),
    onChange,
  };
  if (type === 'choice') {
    const listed = options.map((option) => ({ value: option, label: option }));
    return <Select {...control} options={[{ value: '', label: t('response.choose') }, ...listed]} />;
  }
  if (type === 'long_text') return <TextArea {...control} dir="auto" maxLength={MAX_RESPONSE_LENGTH[type]} />;
  if (type === 'date') {
    return (
      <TextField
        {...control}
        type="date"
        max="2999-12-31"
        value={value === HALF_A_DATE ? '' : control.value}
        onBlur={({ target }) => onChange(target.validity.badInput ? HALF_A_DATE : target.value)}
      />
    );
  }
  // Not a number field, which drops a decimal comma without a word. Phones' number pads lack the minus.
  return <TextField {...control} dir="auto" autoComplete="off" maxLength={MAX_RESPONSE_LENGTH.text} />;
}
