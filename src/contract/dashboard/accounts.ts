import * as z from 'zod';
import { PLAN_NAMES, type PlanName } from '../plans.ts';
import type { Role } from '../roles.ts';
import { label } from '../schemas/common.ts';

/** Narrower than a visitor's address: better-auth signs in only what `z.email` accepts. */
export const accountEmail = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email('Give a mail address such as name@example.com'));

const MAX_PASSWORD_LENGTH = 128;

export const newPassword = z
  .string()
  .min(8, 'Use at least 8 characters')
  .max(MAX_PASSWORD_LENGTH, `Use at most ${MAX_PASSWORD_LENGTH} characters`);

export const signInRequest = z.object({ email: accountEmail, password: z.string() });

export const linkToken = z.object({ token: z.string().max(200) });

export const setupRequest = linkToken.extend({
  name: label.optional(),
  email: accountEmail,
  password: newPassword,
  workspaceName: label.optional(),
});

export const forgotPasswordRequest = z.object({ email: accountEmail });
export const resetPasswordRequest = linkToken.extend({ password: newPassword });
export const changePasswordRequest = z.object({ currentPassword: z.string(), newPassword });
export const renameRequest = z.object({ name: label });
export const newWorkspaceRequest = z.object({ name: label, plan: z.enum(PLAN_NAMES).default('unlimited') });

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
