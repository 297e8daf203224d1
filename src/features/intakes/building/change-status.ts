import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Member } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { auditIntake } from '../audit-intake.ts';
import { lockOwnIntake, saveIntake } from '../intake-queries.ts';
import { statusOf, wrongStatus } from '../intake-status.ts';
import { PURGE_INTAKE } from '../purge-intake.ts';
import { checkAllowlist } from './apply-change.ts';

export function activateIntake(services: Services, member: Member, id: string): Promise<IntakeRow> {
  return services.db.transaction(async (tx) => {
    const now = services.clock.now();
    const intake = await lockOwnIntake(tx, member, id);
    if (intake.state === 'completed')
      throw wrongStatus('completed', 'its one-time link cannot be used again. Duplicate it');
    const status = statusOf({ ...intake, state: 'active' }, now);
    if (status === 'expired') throw wrongStatus(status, 'it cannot be activated. Set a later expiry first');
    if (status === 'completed')
      throw wrongStatus(status, 'it cannot be activated. Raise its limit on submissions first');
    if (intake.state === 'active') return intake;
    checkAllowlist(intake);
    await auditIntake(services, tx, member, intake, 'intake.activated', 'Activated');
    return saveIntake(tx, intake, { state: 'active', updated_at: now });
  });
}

export function disableIntake(services: Services, member: Member, id: string): Promise<IntakeRow> {
  return services.db.transaction(async (tx) => {
    const intake = await lockOwnIntake(tx, member, id);
    if (intake.state === 'disabled') return intake;
    if (intake.state !== 'active') throw wrongStatus(intake.state, 'its link is closed already');
    await auditIntake(services, tx, member, intake, 'intake.disabled', 'Disabled');
    return saveIntake(tx, intake, { state: 'disabled', updated_at: services.clock.now() });
  });
}

export function deleteIntake(services: Services, member: Member, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const intake = await lockOwnIntake(tx, member, id);
    await saveIntake(tx, intake, { deleted_at: services.clock.now() });
    await services.queue.enqueue(tx, PURGE_INTAKE, { intakeId: id });
    await auditIntake(services, tx, member, intake, 'intake.deleted', 'Deleted');
  });
}
