import type { Executor } from './database.ts';

/** `instance_id` tells one installation from another that has the same secret. A restore carries it over. */
type Fact = 'secret_fingerprint' | 'instance_id';

type RingFact = 'secret_fingerprint' | 'previous_secret_fingerprint' | 'retired_secret_fingerprints';

/** In one statement, so that they are of one moment. */
export async function readFacts(db: Executor): Promise<Partial<Record<RingFact, string>>> {
  const facts = await db.query.selectFrom('instance_facts').select(['name', 'value']).execute();
  return Object.fromEntries(facts.map(({ name, value }) => [name, value]));
}

export async function writeFacts(db: Executor, facts: Record<RingFact, string>): Promise<void> {
  await db.query
    .insertInto('instance_facts')
    .values(Object.entries(facts).map(([name, value]) => ({ name, value })))
    .onConflict((conflict) =>
      conflict.column('name').doUpdateSet(({ ref }) => ({ value: ref('excluded.value') })),
    )
    .execute();
}

export async function readFact(
  db: Executor,
  name: Fact | 'vacuumed_at' | 'rescan',
): Promise<string | undefined> {
  const fact = db.query.selectFrom('instance_facts').select('value').where('name', '=', name);
  return (await fact.executeTakeFirst())?.value;
}

/** Of processes that start at once, the first to get here decides. */
export async function settleFacts(db: Executor, facts: Record<Fact, string>): Promise<void> {
  await db.query
    .insertInto('instance_facts')
    .values(Object.entries(facts).map(([name, value]) => ({ name, value })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function writeFact(db: Executor, name: 'vacuumed_at' | 'rescan', value: string): Promise<void> {
  await db.query
    .insertInto('instance_facts')
    .values({ name, value })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
    .execute();
}

export function noteVacuum(db: Executor, time: number): Promise<void> {
  return writeFact(db, 'vacuumed_at', String(time));
}
