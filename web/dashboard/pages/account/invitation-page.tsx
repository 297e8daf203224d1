import type { ReactNode } from 'react';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';

export function InvitationPage(): ReactNode {
  return <StandaloneLayout title="Join a workspace" />;
}
