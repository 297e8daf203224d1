import { randomBytes } from 'node:crypto';

export const KIB = 1024;

/** Text that differs at every offset, so that a misplaced part changes the digest. */
export const textOfSize = (size: number) => Buffer.from(randomBytes(size).toString('base64').slice(0, size));
