import type { ReactNode } from 'react';
import { PageHeader } from '../../../ui/index.ts';

export function FilesPage(): ReactNode {
  return <PageHeader title="Files" />;
}
