import type { ReactNode } from 'react';
import { PageHeader } from '../../../ui/index.ts';

export function AccountPage(): ReactNode {
  return <PageHeader title="Account" />;
}
