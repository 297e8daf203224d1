import { randomUUID } from 'node:crypto';

/** Stands in for your sign-in: each browser gets a random id in a cookie. */
export function identifyVisitor(req, res, next) {
  req.userId = /(?:^|; )visitor=([\w-]{36})/.exec(req.headers.cookie ?? '')?.[1];
  if (!req.userId) {
    req.userId = randomUUID();
    res.cookie('visitor', req.userId, { httpOnly: true, sameSite: 'lax' });
  }
  next();
}
