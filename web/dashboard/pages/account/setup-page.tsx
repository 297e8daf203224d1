import type { ReactNode } from 'react';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';

export function SetupPage(): ReactNode {
  return <StandaloneLayout title="Set up Stowage" />;
}
