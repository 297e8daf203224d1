import type { ReactNode } from 'react';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';

export function ResetPasswordPage(): ReactNode {
  return <StandaloneLayout title="Choose a new password" />;
}
