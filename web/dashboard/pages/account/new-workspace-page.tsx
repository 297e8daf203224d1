import type { ReactNode } from 'react';
import { StandaloneLayout } from '../../shell/standalone-layout.tsx';

export function NewWorkspacePage(): ReactNode {
  return <StandaloneLayout title="New workspace" />;
}
