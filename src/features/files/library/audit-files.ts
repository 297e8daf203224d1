import type { Executor } from '../../../platform/database/database.ts';
import type { Actor } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit } from '../../audit/index.ts';

/** One entry for what was done to one file or to many: `<verb> 3 files <outcome>`. */
export function auditFiles(
  services: Services,
  db: Executor,
  actor: Actor,
  files: { id: string }[],
  { action, verb, outcome }: { action: string; verb: string; outcome?: string },
): Promise<void> {
  const only = files.length === 1 ? files[0] : undefined;
  const summary = [verb, only ? 'a file' : `${files.length} files`, outcome].filter(Boolean).join(' ');
  return recordAudit(services, db, actor, { action, targetId: only?.id, summary });
}
