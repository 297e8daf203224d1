import type { ReactNode } from 'react';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';

export function ForgotPasswordPage(): ReactNode {
  return <StandaloneLayout title="Reset your password" />;
}
