import { Eye, EyeOff, LockKeyhole } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '../../ui/button.tsx';
import { cx } from '../../ui/class-names.ts';
import { Field } from '../../ui/field.tsx';
import { Form } from '../../ui/form.tsx';
import { CONTROL_CLASS } from '../../ui/text-field.tsx';
import { t } from '../language.ts';
import type { GateActions } from '../visit/visit-state.ts';
import { BrandButton, MessageCard, TOUCH_FIELD_CLASS } from './layout.tsx';
import { useAttempt } from './use-attempt.ts';

export function PasswordGate({ actions }: { actions?: GateActions }): ReactNode {
  const [password, setPassword] = useState('');
  const [isShown, setShown] = useState(false);
  const { pending, error, run } = useAttempt();
  const enter = (): Promise<void> => run(async () => actions?.enterPassword(password), t('password.wrong'));
  return (
    <MessageCard icon={LockKeyhole} title={t('password.title')} lead={t('password.lead')}>
      <Form onSubmit={enter}>
        <Field label={t('password.label')} error={error} className={TOUCH_FIELD_CLASS}>
          {(control) => (
            <div dir="ltr" className="relative">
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
                label={t(isShown ? 'password.hide' : 'password.show')}
                onClick={() => setShown(!isShown)}
                className="absolute top-1 right-1 min-h-10 min-w-10"
              />
            </div>
          )}
        </Field>
        <BrandButton type="submit" loading={pending}>
          {t('page.continue')}
        </BrandButton>
      </Form>
    </MessageCard>
  );
}
