import * as z from 'zod';
import type { Role } from '../roles.ts';
import { label } from '../schemas/common.ts';
import { expected } from '../schemas/expected.ts';
import { chosenPlanName } from './plans.ts';
import type { Workspace } from './workspace.ts';

const ACCOUNT_ADDRESS = /^([\w'+-]+\.)*[\w'+-]*[\w+-]@([a-z\d][a-z\d-]*\.)+([a-z]{2,}|xn--[a-z\d-]+)$/;

/** `bücher.example` and `xn--bcher-kva.example` are one domain, and browsers send either. */
function withAsciiDomain(address: string): string {
  return address.replace(/(?<=@)[\p{L}\p{M}\p{N}.。-]{1,253}$/u, (domain) => {
    try {
      return new URL(`http://${domain}`).hostname;
    } catch {
      return domain;
    }
  });
}

/** Narrower than a visitor's address: before the `@`, better-auth signs in only plain ASCII. */
export const accountEmail = z
  .string()
  .trim()
  .toLowerCase()
  .overwrite(withAsciiDomain)
  .max(254, { abort: true })
  .regex(ACCOUNT_ADDRESS, 'Give a mail address such as name@example.com, with no accents before the @');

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
  /** Left out while passwords are off. */
  password: newPassword.optional(),
  workspaceName: label.optional(),
});

export const signUpRequest = z.object({ email: accountEmail });
/** `name` and `password` are for an address that has no account yet. */
export const finishSignUpRequest = setupRequest.omit({ email: true });

export interface SignUpPreview {
  email: string;
  hasAccount: boolean;
}

export const forgotPasswordRequest = z.object({ email: accountEmail });
export const resetPasswordRequest = linkToken.extend({ password: newPassword });
export const changePasswordRequest = z.object({ currentPassword: z.string(), newPassword });
export const changeAddressRequest = z.object({ email: accountEmail, password: z.string().optional() });
export const renameRequest = z.object({ name: label, expected });
export type RenameRequest = z.output<typeof renameRequest>;
export const newWorkspaceRequest = z.object({ name: label, plan: chosenPlanName.default('unlimited') });

export interface User {
  id: string;
  email: string;
  name: string;
  /** Of the whole instance: assigns plans and limits. */
  isAdministrator: boolean;
}

export interface Me {
  user: User;
  workspaces: (Pick<Workspace, 'id' | 'name' | 'plan' | 'planLabel' | 'suspension'> & {
    role: Role;
    projectIds: string[] | null;
  })[];
  /** The ids of those that stay closed until the user adds a second factor. */
  secondFactorOwedTo: string[];
  instance: {
    version: string;
    publicUrl: string;
    cdnUrl: string;
    clamav: boolean;
    smtp: boolean;
    /** Whether videos have a picture, which takes ffmpeg. */
    posters: boolean;
    localMode: boolean;
    /** Whether owners can pay for a plan. */
    payments: boolean;
  };
}
