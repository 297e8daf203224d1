/** Both steps do the same work for a listed address and an unlisted one. Only the mail job tells them apart. */
import { ApiError } from '../../../contract/errors.ts';
import { CODE_MINUTES } from '../../../contract/intakes/rules.ts';
import type { StartedSubmission } from '../../../contract/intakes/visitor.ts';
import { MINUTE } from '../../../platform/clock.ts';
import { rateLimitStatus } from '../../../platform/rate-limits/shared-window.ts';
import type { Services } from '../../../platform/services.ts';
import { admitsAddress } from '../intake-status.ts';
import { codeFor, findCode } from '../mail/codes.ts';
import { logMail, queueMail } from '../mail/mail-log.ts';
import { lockGate } from './gates.ts';
import { CODES, checkUnspent, spend, WRONG_CODES } from './limits.ts';
import { issueToken } from './tokens.ts';
import type { Caller } from './visit.ts';

const TRIES_PER_CODE = 5;

/** Counted since the intake was last saved, so that the owner can end a lock-out that a stranger has caused. */
function mailboxSubject({ signer }: Services, { intake }: Caller, email: string): string {
  return signer.sign('intake-mailbox', `${intake.id}:${intake.updated_at}:${email}`);
}

export function requestCode(services: Services, caller: Caller, email: string): Promise<void> {
  const mailbox = mailboxSubject(services, caller, email);
  return services.db.transaction(async (tx) => {
    const now = services.clock.now();
    const intake = await lockGate(tx, caller, ['email_verify'], now);
    const mail = { intake_id: intake.id, kind: 'code', recipient: email } as const;
    if ((await rateLimitStatus(tx, CODES.rate, mailbox, now)).remaining === 0) {
      await logMail(services, tx, { ...mail, status: 'skipped', error: CODES.cause });
      return;
    }
    await spend(tx, CODES, mailbox, now);
    const code = {
      mail_id: await queueMail(services, tx, mail),
      wrong_tries: 0,
      expires_at: now + CODE_MINUTES * MINUTE,
    };
    await tx.query
      .insertInto('intake_codes')
      .values({ intake_id: intake.id, email, ...code })
      .onConflict((conflict) => conflict.columns(['intake_id', 'email']).doUpdateSet(code))
      .execute();
  });
}

export async function passEmailGate(
  services: Services,
  caller: Caller,
  { email, code }: { email: string; code: string },
): Promise<StartedSubmission> {
  const mailbox = mailboxSubject(services, caller, email);
  const started = await services.db.transaction(async (tx) => {
    const now = services.clock.now();
    const intake = await lockGate(tx, caller, ['email_verify'], now);
    await checkUnspent(tx, WRONG_CODES, mailbox, now);
    const issued = await findCode(tx, intake.id, email, now);
    if (issued === undefined || issued.wrong_tries >= TRIES_PER_CODE) return undefined;

    const typed = code.normalize('NFKC').replace(/[\s-]/g, '');
    const key = { intake_id: intake.id, email };
    const isRight = services.signer.recognises(typed, (signer) => codeFor(signer, issued.mail_id));
    if (isRight && admitsAddress(intake, email)) {
      await tx.query
        .deleteFrom('intake_codes')
        .where((where) => where.and(key))
        .execute();
      return issueToken(tx, intake, { email, token: caller.token }, now);
    }
    await spend(tx, WRONG_CODES, mailbox, now);
    await tx.query
      .updateTable('intake_codes')
      .set({ wrong_tries: issued.wrong_tries + 1 })
      .where((where) => where.and(key))
      .execute();
    return undefined;
  });
  if (started) return started;
  throw new ApiError(
    'UNAUTHORIZED',
    'The code is wrong, used or expired. Check the latest mail, or ask for a new code.',
  );
}
