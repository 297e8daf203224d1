import type { ReactNode } from 'react';
import { PageHeader } from '../../../ui/index.ts';

export function UsagePage(): ReactNode {
  return <PageHeader title="Plan and usage" />;
}
