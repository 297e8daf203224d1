import type { ReactNode } from 'react';
import { PageHeader } from '../../../ui/index.ts';

export function ApiKeysPage(): ReactNode {
  return <PageHeader title="API keys" />;
}
