import type { ReactNode } from 'react';
import { PageHeader } from '../../../ui/index.ts';

export function OverviewPage(): ReactNode {
  return <PageHeader title="Overview" />;
}
