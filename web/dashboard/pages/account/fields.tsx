import { Eye, EyeOff } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, CONTROL_CLASS, cx, Field, IconButton, TextField } from '../../../ui/index.ts';

interface ValueProps {
  value: string;
  onChange: (value: string) => void;
  autoFocus?: boolean;
}

export function NameField(props: ValueProps): ReactNode {
  return <TextField label="Your name" name="name" required maxLength={100} autoComplete="name" {...props} />;
}

export function EmailField(
  props: ValueProps & { label?: string; autoComplete?: string; hint?: ReactNode },
): ReactNode {
  // Not `type="email"`, which rewrites a domain with accents while it is typed.
  return (
    <TextField
      label="Email"
      name="email"
      inputMode="email"
      autoCapitalize="none"
      spellCheck={false}
      required
      autoComplete="username"
      {...props}
    />
  );
}

export function AppCodeField(props: ValueProps): ReactNode {
  return (
    <TextField
      label="Code from your authenticator app"
      name="code"
      required
      maxLength={100}
      inputMode="numeric"
      autoComplete="one-time-code"
      {...props}
    />
  );
}

/** Tells a password manager whose password the form holds. */
export function HiddenUsername({ email }: { email: string }): ReactNode {
  return <input hidden readOnly type="email" autoComplete="username" value={email} />;
}

interface PasswordFieldProps extends ValueProps {
  label?: string;
  name?: string;
  /** One that is being chosen, not recalled. */
  isNew?: boolean;
}

export function PasswordField({
  label = 'Password',
  name = 'password',
  isNew,
  onChange,
  ...input
}: PasswordFieldProps): ReactNode {
  const [shown, setShown] = useState(false);
  return (
    <Field label={label} name={name} hint={isNew && 'At least 8 characters.'}>
      {(control) => (
        <div className="relative">
          <input
            required
            type={shown ? 'text' : 'password'}
            autoComplete={isNew ? 'new-password' : 'current-password'}
            autoCapitalize="none"
            spellCheck={false}
            className={cx(CONTROL_CLASS, 'h-9 pr-10 pl-3')}
            onChange={(event) => onChange(event.target.value)}
            {...control}
            {...input}
          />
          <IconButton
            icon={shown ? EyeOff : Eye}
            label={shown ? 'Hide what is typed' : 'Show what is typed'}
            className="absolute top-0.5 right-0.5"
            onClick={() => setShown(!shown)}
          />
        </div>
      )}
    </Field>
  );
}

/** Stays busy after success, while the next page loads. */
export function SubmitButton({
  action,
  children,
}: {
  action: { isPending: boolean; isSuccess: boolean };
  children: ReactNode;
}): ReactNode {
  return (
    <Button
      type="submit"
      variant="primary"
      size="lg"
      className="w-full"
      loading={action.isPending || action.isSuccess}
    >
      {children}
    </Button>
  );
}
