import type { FileAction } from '../../../contract/dashboard/file-actions.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { Actor } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit, recordFileEvents } from '../../audit/index.ts';

/** One entry for what was done to one file or to many, `<verb> 3 files <outcome>`, and a line in the history of each. */
export async function auditFiles(
  services: Services,
  db: Executor,
  actor: Actor,
  files: { id: string }[],
  { action, verb, outcome }: { action: FileAction; verb: string; outcome?: string },
): Promise<void> {
  const only = files.length === 1 ? files[0] : undefined;
  const summary = [verb, only ? 'a file' : `${files.length} files`, outcome].filter(Boolean).join(' ');
  await recordAudit(services, db, actor, { action, targetId: only?.id, summary });
  await recordFileEvents(services, db, actor, files, action);
}
