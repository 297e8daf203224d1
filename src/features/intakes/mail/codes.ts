import { CODE_LENGTH } from '../../../contract/intakes/rules.ts';
import type { Executor } from '../../../platform/database/database.ts';
import type { IntakeCodeRow } from '../../../platform/database/tables/intakes.ts';
import type { Signer } from '../../../platform/signing/signer.ts';

/** A keyed hash of the mail's random id: neither the database nor the queue holds the code. */
export function codeFor(signer: Signer, mailId: string): string {
  const digest = Buffer.from(signer.sign('intake-code', mailId), 'base64url');
  return String(digest.readUIntBE(0, 6) % 10 ** CODE_LENGTH).padStart(CODE_LENGTH, '0');
}

/** The latest code of an address, unless it has expired or been used. */
export function findCode(
  db: Executor,
  intakeId: string,
  email: string,
  now: number,
): Promise<IntakeCodeRow | undefined> {
  return db.query
    .selectFrom('intake_codes')
    .selectAll()
    .where('intake_id', '=', intakeId)
    .where('email', '=', email)
    .where('expires_at', '>', now)
    .executeTakeFirst();
}
