import type { ReactNode } from 'react';
import { PageHeader } from '../../../ui/index.ts';

export function AuditPage(): ReactNode {
  return <PageHeader title="Audit log" />;
}
