/** better-auth's scrypt, loaded on first use. Both are slow on purpose, so call neither in a transaction. */

export async function hashPassword(password: string): Promise<string> {
  return (await import('better-auth/crypto')).hashPassword(password);
}

export async function verifyPassword(password: string, hash: string): Promise<boolean> {
  return (await import('better-auth/crypto')).verifyPassword({ hash, password });
}
