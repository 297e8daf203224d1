import { type ReactNode, useState } from 'react';
import { Form, useAction } from '../../../ui/index.ts';
import { api } from '../../api/index.ts';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';
import { EmailField, SubmitButton } from './fields.tsx';
import { BackToSignIn } from './link-page.tsx';

export function ForgotPasswordPage(): ReactNode {
  const [email, setEmail] = useState('');
  const request = useAction({ mutationFn: () => api.post('/auth/forgot-password', { email }) });

  if (request.isSuccess) {
    return (
      <StandaloneLayout
        title="Check your mail"
        description={
          <span role="status">If {email} has an account, a link is on its way. It works for an hour.</span>
        }
        footer={<BackToSignIn />}
      >
        <p className="text-muted">
          If nothing comes, whoever runs this server can make you a link with{' '}
          <code className="inline-code whitespace-nowrap">stowage reset-password</code>.
        </p>
      </StandaloneLayout>
    );
  }
  return (
    <StandaloneLayout
      title="Reset your password"
      description="We will mail you a link to choose a new one."
      footer={<BackToSignIn />}
    >
      <Form onSubmit={() => request.mutate()} error={request.error}>
        <EmailField autoFocus value={email} onChange={setEmail} />
        <SubmitButton action={request}>Send the link</SubmitButton>
      </Form>
    </StandaloneLayout>
  );
}
