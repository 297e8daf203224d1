import { ApiError } from '../../../contract/errors.ts';
import type { CreatedRequests, NewRequests } from '../../../contract/intakes/requests.ts';
import { MAX_REQUESTS } from '../../../contract/intakes/rules.ts';
import type { Transaction } from '../../../platform/database/database.ts';
import { nameKeys } from '../../../platform/database/name-keys.ts';
import type { IntakeRequestRow, IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Member } from '../../../platform/http/routes.ts';
import { newId } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import { auditIntake } from '../audit-intake.ts';
import { lockOwnIntake } from '../intake-queries.ts';
import { statusOf, wrongStatus } from '../intake-status.ts';
import { boardRows, toRequest } from './board.ts';
import { newLinkSalt } from './links.ts';
import { queueRequestMail } from './request-mail.ts';

type Person = Pick<IntakeRequestRow, 'email' | 'name' | 'reference'>;

/** One address may be asked twice, such as for two companies, under different references. */
export function identityOf({ email, reference }: Person): string {
  return `${email} ${reference ?? ''}`;
}

export function searchNameOf({ email, name, reference }: Person): string {
  return nameKeys([name, email, reference].join(' ')).search_name;
}

export function people(count: number): string {
  return count === 1 ? 'one person' : `${count} people`;
}

export function readDue(sent: string | null): number | null {
  return sent === null ? null : Date.parse(sent);
}

/** The ids of these addresses' requests, by identity. */
export async function liveRequests(
  tx: Transaction,
  intakeId: string,
  emails: string[],
): Promise<Map<string, string>> {
  const rows = await tx.query
    .selectFrom('intake_requests')
    .select(['id', 'email', 'name', 'reference'])
    .where('intake_id', '=', intakeId)
    .where('email', 'in', emails)
    .where('revoked_at', 'is', null)
    .execute();
  return new Map(rows.map((row) => [identityOf(row), row.id]));
}

async function checkRoomFor(tx: Transaction, intake: IntakeRow, added: number): Promise<void> {
  const { count } = await tx.query
    .selectFrom('intake_requests')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('intake_id', '=', intake.id)
    .executeTakeFirstOrThrow();
  if (count + added <= MAX_REQUESTS) return;
  throw new ApiError(
    'QUOTA_EXCEEDED',
    `An intake holds at most ${MAX_REQUESTS.toLocaleString('en')} requests. Erase some, or duplicate the intake.`,
  );
}

/** Safe to repeat: whoever has been asked already keeps their request as it is. */
export function createRequests(
  services: Services,
  member: Member,
  intakeId: string,
  { recipients, dueAt = null, timeZone = 'UTC', message, send }: NewRequests,
): Promise<CreatedRequests> {
  return services.db.transaction(async (tx) => {
    const now = services.clock.now();
    const intake = await lockOwnIntake(tx, member, intakeId);
    const status = statusOf(intake, now);
    if (send && status !== 'active')
      throw wrongStatus(status, 'its links would not open. Activate it first, or pass `send: false`');

    const known = await liveRequests(
      tx,
      intakeId,
      recipients.map(({ email }) => email),
    );
    const added: IntakeRequestRow[] = [];
    const ids = recipients.map((recipient) => {
      const person = {
        email: recipient.email,
        name: recipient.name || null,
        reference: recipient.reference || null,
      };
      const earlier = known.get(identityOf(person));
      if (earlier !== undefined) return earlier;
      const id = newId();
      known.set(identityOf(person), id);
      added.push({
        id,
        intake_id: intakeId,
        ...person,
        language: recipient.language ?? null,
        search_name: searchNameOf(person),
        link_salt: newLinkSalt(),
        sender: member.publicName,
        message: message || null,
        due_at: readDue(recipient.dueAt === undefined ? dueAt : recipient.dueAt),
        time_zone: timeZone,
        mail_id: null,
        reminded_until: now,
        reminders_stopped_at: null,
        opened_at: null,
        revoked_at: null,
        created_at: now,
      });
      return id;
    });
    if (added.length > 0) {
      await checkRoomFor(tx, intake, added.length);
      await tx.query.insertInto('intake_requests').values(added).execute();
      if (send)
        for (const request of added)
          await queueRequestMail(services, tx, intake, request, 'link', member.label);
      await auditIntake(
        services,
        tx,
        member,
        intake,
        'request.created',
        `Asked ${people(added.length)} for files in`,
      );
    }
    const rows = new Map((await boardRows(tx, intakeId, ids)).map((row) => [row.id, row]));
    const requests = ids
      .flatMap((id) => rows.get(id) ?? [])
      .map((row) => toRequest(services, member, intake, row));
    return { requests, createdCount: added.length };
  });
}
