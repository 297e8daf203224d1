import { text } from 'node:stream/consumers';
import { newPassword } from '../../contract/dashboard/accounts.ts';
import { OperatorError } from '../../platform/failures.ts';
import { validate } from '../../platform/http/validation.ts';

/** From standard input, so that it shows in no process list. The line's end is not part of it. */
export async function readPassword(): Promise<string> {
  if (process.stdin.isTTY) {
    throw new OperatorError(
      'Pipe the password in, as in: printf %s "$PASSWORD" | stowage … --password-stdin',
    );
  }
  return validate(newPassword, (await text(process.stdin)).replace(/\r?\n$/, ''), 'password');
}
