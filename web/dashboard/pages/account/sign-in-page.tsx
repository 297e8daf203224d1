import type { ReactNode } from 'react';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';

export function SignInPage(): ReactNode {
  return <StandaloneLayout title="Sign in" />;
}
