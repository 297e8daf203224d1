import { MailCheck } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { CODE_LENGTH, CODE_MINUTES } from '../../../src/contract/intakes/rules.ts';
import { Form } from '../../ui/form.tsx';
import { TextField } from '../../ui/text-field.tsx';
import { inLatinDigits, rich, t } from '../language.ts';
import type { GateActions, SentCode } from '../visit/visit-state.ts';
import { BrandButton, MessageCard } from './layout.tsx';
import { useAttempt } from './use-attempt.ts';

/** Mail takes a moment, and a new code would void the one on its way. */
const RESEND_SECONDS = 30;

function useSecondsUntil(moment: number): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return Math.max(0, Math.ceil((moment - Date.now()) / 1000));
}

interface CodeStepProps {
  sent: SentCode;
  actions?: GateActions;
  onSent(sent: SentCode | undefined): void;
}

export function CodeStep({ sent, actions, onSent }: CodeStepProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [code, setCode] = useState('');
  const [isResent, setResent] = useState(false);
  const { pending, error, setError, run } = useAttempt();
  const wait = useSecondsUntil(sent.sentAt + RESEND_SECONDS * 1000);
  useEffect(() => input.current?.focus(), []);

  const enter = async (digits: string): Promise<void> => {
    if (digits.length < CODE_LENGTH) return setError(t('code.short', { digits: CODE_LENGTH }));
    await run(async () => actions?.enterCode(sent.email, digits), t('code.wrong'));
    input.current?.select();
  };
  const type = (text: string): void => {
    const digits = inLatinDigits(text).replace(/\D/g, '').slice(0, CODE_LENGTH);
    setCode(digits);
    if (digits.length === CODE_LENGTH && digits !== code) void enter(digits);
  };
  const resend = (): Promise<void> =>
    run(async () => {
      onSent(await actions?.requestCode(sent.email));
      setResent(true);
      setCode('');
      input.current?.focus();
    });

  return (
    <MessageCard
      icon={MailCheck}
      title={t('code.title')}
      lead={rich('code.lead', {
        email: <bdi className="inline-block font-semibold text-ink">{sent.email}</bdi>,
        minutes: CODE_MINUTES,
      })}
    >
      <Form onSubmit={() => enter(code)}>
        <TextField
          ref={input}
          label={t('code.label', { digits: CODE_LENGTH })}
          name="code"
          dir="ltr"
          inputMode="numeric"
          autoComplete="one-time-code"
          value={code}
          onChange={type}
          error={error}
          hint={t(isResent ? 'code.resent' : 'code.hint')}
          className="[&_input]:h-14 [&_input]:text-center [&_input]:indent-[0.4em] [&_input]:text-2xl [&_input]:font-semibold [&_input]:tracking-[0.4em] [&_input]:tabular-nums"
        />
        <BrandButton type="submit" loading={pending}>
          {t('page.continue')}
        </BrandButton>
      </Form>
      <div className="flex flex-col items-center text-center text-sm">
        {wait > 0 ? (
          <p className="py-2.5 text-muted tabular-nums">{t('code.wait', { seconds: wait })}</p>
        ) : (
          <button type="button" className="link py-2.5" onClick={resend}>
            {t('code.resend')}
          </button>
        )}
        <button type="button" className="link py-2.5" onClick={() => onSent(undefined)}>
          {t('code.otherAddress')}
        </button>
      </div>
    </MessageCard>
  );
}
