import type { Executor } from '../../platform/database/database.ts';
import type { IntakeRow } from '../../platform/database/tables/intakes.ts';
import type { Actor } from '../../platform/http/routes.ts';
import type { Services } from '../../platform/services.ts';
import { recordAudit } from '../audit/index.ts';

/** `deed` is what comes before "the intake" in the summary. */
export function auditIntake(
  services: Services,
  db: Executor,
  actor: Actor,
  intake: IntakeRow,
  action: string,
  deed: string,
): Promise<void> {
  return recordAudit(services, db, actor, {
    action,
    targetId: intake.id,
    summary: `${deed} the intake "${intake.name}"`,
  });
}
