import type { ReactNode } from 'react';
import { PageHeader } from '../../../ui/index.ts';

export function ProjectsPage(): ReactNode {
  return <PageHeader title="Projects" />;
}
