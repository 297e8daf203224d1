import type { Transaction } from '../../../platform/database/database.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Services } from '../../../platform/services.ts';
import { memberAddress, ownerAddresses } from '../../accounts/index.ts';
import { queueMail } from './mail-log.ts';

/** To the member who made the intake or, once they cannot see it, to its owners. */
export async function queueNotices(
  services: Services,
  tx: Transaction,
  intake: IntakeRow,
  submissionId: string,
): Promise<void> {
  const maker = await memberAddress(tx, intake, intake.created_by);
  for (const recipient of maker ? [maker] : await ownerAddresses(tx, intake.workspace_id)) {
    await queueMail(services, tx, {
      intake_id: intake.id,
      kind: 'notice',
      recipient,
      submission_id: submissionId,
    });
  }
}
