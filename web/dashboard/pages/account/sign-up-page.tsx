import { Link } from '@tanstack/react-router';
import { MailCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, Form, useAction } from '../../../ui/index.ts';
import { api } from '../../api/index.ts';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';
import { EmailField, SubmitButton } from './fields.tsx';
import { BackToSignIn } from './link-page.tsx';
import { useSignInOptions } from './ways-in.tsx';

const HAS_ACCOUNT = (
  <>
    Already have an account?{' '}
    <Link to="/sign-in" className="link">
      Sign in
    </Link>
  </>
);

export function SignUpPage(): ReactNode {
  const options = useSignInOptions();
  const [email, setEmail] = useState('');
  const request = useAction({ mutationFn: () => api.post('/auth/sign-up', { email }) });

  if (options === undefined) return null;
  if (!options.signUp) {
    return (
      <StandaloneLayout
        title="Sign-up is closed"
        description="Accounts on this server come by invitation. Ask an admin of the workspace that you want to join."
        footer={<BackToSignIn />}
      />
    );
  }
  if (request.isSuccess) {
    return (
      <StandaloneLayout title="Check your mail" footer={HAS_ACCOUNT}>
        <div role="status" className="flex gap-3 rounded-xl bg-accent-soft p-4">
          <MailCheck className="mt-0.5 text-accent" aria-hidden="true" />
          <p className="min-w-0 wrap-anywhere">
            A mail is on its way to <strong className="font-semibold">{email.trim()}</strong>. Open its link
            within 24 hours, on any device.
          </p>
        </div>
        <p className="mt-5 text-muted">
          Nothing after a few minutes? Look in your spam folder, and check the address.
        </p>
        <Button className="mt-3" onClick={() => request.reset()}>
          Change it or send again
        </Button>
      </StandaloneLayout>
    );
  }
  return (
    <StandaloneLayout
      title="Create your account"
      description="You get a workspace of your own. First we mail you a link, to be sure that the address is yours."
      footer={HAS_ACCOUNT}
    >
      <Form onSubmit={() => request.mutate()} error={request.error}>
        <EmailField autoFocus value={email} onChange={setEmail} />
        <SubmitButton action={request}>Send the link</SubmitButton>
      </Form>
    </StandaloneLayout>
  );
}
