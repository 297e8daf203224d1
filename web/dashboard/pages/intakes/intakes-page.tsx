import type { ReactNode } from 'react';
import { PageHeader } from '../../../ui/index.ts';

export function IntakesPage(): ReactNode {
  return <PageHeader title="Intakes" />;
}
