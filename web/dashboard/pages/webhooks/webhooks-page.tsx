import type { ReactNode } from 'react';
import { PageHeader } from '../../../ui/index.ts';

export function WebhooksPage(): ReactNode {
  return <PageHeader title="Webhooks" />;
}
