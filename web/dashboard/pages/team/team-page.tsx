import type { ReactNode } from 'react';
import { PageHeader } from '../../../ui/index.ts';

export function TeamPage(): ReactNode {
  return <PageHeader title="Team" />;
}
