import { MailCheck } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { CODE_LENGTH, CODE_MINUTES } from '../../../src/contract/intakes/rules.ts';
import { Form } from '../../ui/form.tsx';
import { TextField } from '../../ui/text-field.tsx';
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
    if (digits.length < CODE_LENGTH) return setError(`Enter all ${CODE_LENGTH} digits.`);
    const wrong = 'That code is wrong or no longer valid. Check it, or ask for a new one.';
    await run(async () => actions?.enterCode(sent.email, digits), wrong);
    input.current?.select();
  };
  const type = (text: string): void => {
    const digits = text.normalize('NFKC').replace(/\D/g, '').slice(0, CODE_LENGTH);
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
      title="Check your email"
      lead={
        <>
          If <strong className="font-semibold text-ink">{sent.email}</strong> was invited, a code is on its
          way. It works for {CODE_MINUTES} minutes.
        </>
      }
    >
      <Form onSubmit={() => enter(code)}>
        <TextField
          ref={input}
          label={`${CODE_LENGTH}-digit code`}
          name="code"
          inputMode="numeric"
          autoComplete="one-time-code"
          value={code}
          onChange={type}
          error={error}
          hint={
            isResent
              ? 'We sent a new code. Only the newest one works.'
              : 'No email? Look in your spam folder.'
          }
          className="[&_input]:h-14 [&_input]:text-center [&_input]:indent-[0.4em] [&_input]:text-2xl [&_input]:font-semibold [&_input]:tracking-[0.4em] [&_input]:tabular-nums"
        />
        <BrandButton type="submit" loading={pending}>
          Continue
        </BrandButton>
      </Form>
      <div className="flex flex-col items-center text-sm">
        {wait > 0 ? (
          <p className="py-2.5 text-muted tabular-nums">You can ask for a new code in {wait} s</p>
        ) : (
          <button type="button" className="link py-2.5" onClick={resend}>
            Send a new code
          </button>
        )}
        <button type="button" className="link py-2.5" onClick={() => onSent(undefined)}>
          Use another address
        </button>
      </div>
    </MessageCard>
  );
}
