import { Eye, EyeOff, LockKeyhole } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '../../ui/button.tsx';
import { cx } from '../../ui/class-names.ts';
import { Field } from '../../ui/field.tsx';
import { Form } from '../../ui/form.tsx';
import { CONTROL_CLASS } from '../../ui/text-field.tsx';
import { ASK_SENDER } from '../visit/explanations.ts';
import type { GateActions } from '../visit/visit-state.ts';
import { BrandButton, MessageCard, TOUCH_FIELD_CLASS } from './layout.tsx';
import { useAttempt } from './use-attempt.ts';

export function PasswordGate({ actions }: { actions?: GateActions }): ReactNode {
  const [password, setPassword] = useState('');
  const [isShown, setShown] = useState(false);
  const { pending, error, run } = useAttempt();
  const enter = (): Promise<void> =>
    run(async () => actions?.enterPassword(password), 'That is not the password. Check it and try again.');
  return (
    <MessageCard icon={LockKeyhole} title="Enter the password" lead={`You get it from ${ASK_SENDER}.`}>
      <Form onSubmit={enter}>
        <Field label="Password" error={error} className={TOUCH_FIELD_CLASS}>
          {(control) => (
            <div className="relative">
              <input
                {...control}
                type={isShown ? 'text' : 'password'}
                required
                maxLength={1000}
                autoComplete="off"
                autoCapitalize="none"
                autoCorrect="off"
                spellCheck={false}
                value={password}
                onChange={(event) => setPassword(event.target.value)}
                className={cx(CONTROL_CLASS, 'pr-12 pl-3')}
              />
              <IconButton
                icon={isShown ? EyeOff : Eye}
                label={isShown ? 'Hide what you typed' : 'Show what you typed'}
                onClick={() => setShown(!isShown)}
                className="absolute top-1 right-1 min-h-10 min-w-10"
              />
            </div>
          )}
        </Field>
        <BrandButton type="submit" loading={pending}>
          Continue
        </BrandButton>
      </Form>
    </MessageCard>
  );
}
