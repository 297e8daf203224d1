import { Mail } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isAddress, normalizeAddress } from '../../../src/contract/intakes/addresses.ts';
import { Form } from '../../ui/form.tsx';
import { TextField } from '../../ui/text-field.tsx';
import { t } from '../language.ts';
import type { GateActions, SentCode } from '../visit/visit-state.ts';
import { CodeStep } from './code-step.tsx';
import { BrandButton, MessageCard, TOUCH_FIELD_CLASS } from './layout.tsx';
import { useAttempt } from './use-attempt.ts';

/** `lastCode` is one asked for before a reload, which a phone may do while its owner reads the mail. */
export function EmailGate({ actions, lastCode }: { actions?: GateActions; lastCode?: SentCode }): ReactNode {
  const [typed, setTyped] = useState(lastCode?.email ?? '');
  const [sent, setSent] = useState(lastCode);
  const { pending, error, setError, run } = useAttempt();
  if (sent) return <CodeStep sent={sent} actions={actions} onSent={setSent} />;

  const request = (): void => {
    const email = normalizeAddress(typed);
    if (isAddress(email)) void run(async () => setSent(await actions?.requestCode(email)));
    else setError(t('email.invalid'));
  };
  return (
    <MessageCard icon={Mail} title={t('email.title')} lead={t('email.lead')}>
      <Form onSubmit={request}>
        {/* `type="email"` would refuse addresses with accents, and rewrite their domains. */}
        <TextField
          label={t('email.label')}
          name="email"
          dir="ltr"
          inputMode="email"
          autoComplete="email"
          autoCapitalize="none"
          autoCorrect="off"
          spellCheck={false}
          value={typed}
          onChange={setTyped}
          error={error}
          className={TOUCH_FIELD_CLASS}
        />
        <BrandButton type="submit" loading={pending}>
          {t('email.submit')}
        </BrandButton>
      </Form>
    </MessageCard>
  );
}
