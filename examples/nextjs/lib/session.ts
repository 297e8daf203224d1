// Stands in for your sign-in. proxy.ts gives each browser a secret, and its digest is the user's public id.
import { createHash } from 'node:crypto';
import { cookies } from 'next/headers';

export type User = { userId: string };

export async function currentUser(): Promise<User | undefined> {
  const secret = (await cookies()).get('visitor')?.value;
  return secret ? { userId: createHash('sha256').update(secret).digest('hex').slice(0, 24) } : undefined;
}
