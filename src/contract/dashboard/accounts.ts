import { z } from 'zod';
import type { PlanName } from '../plans.ts';
import type { Role } from '../roles.ts';

export const emailAddress = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email('Give a mail address such as name@example.com'));

export const MAX_PASSWORD_LENGTH = 128;

export const newPassword = z
  .string()
  .min(8, 'Use at least 8 characters')
  .max(MAX_PASSWORD_LENGTH, `Use at most ${MAX_PASSWORD_LENGTH} characters`);

export const signInRequest = z.object({ email: emailAddress, password: z.string() });

export interface User {
  id: string;
  email: string;
  name: string;
  /** Of the whole instance: assigns plans and limits. */
  isAdministrator: boolean;
}

export interface Me {
  user: User;
  workspaces: { id: string; name: string; role: Role; plan: PlanName }[];
  instance: {
    version: string;
    publicUrl: string;
    cdnUrl: string;
    clamav: boolean;
    smtp: boolean;
    localMode: boolean;
  };
}
