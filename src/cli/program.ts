import { Command } from 'commander';
import { ApiError } from '../contract/errors.ts';
import { type Clock, systemClock } from '../platform/clock.ts';
import { errorMessage, OperatorError, UnavailableError } from '../platform/failures.ts';
import { packageVersion } from '../platform/package-root.ts';
import { addAccountCommands } from './accounts/index.ts';
import { addClientCommands } from './client/index.ts';
import { addInitCommand } from './init.ts';
import { addKeysCommand } from './keys.ts';
import { addLimitsCommand } from './limits.ts';
import { addOperationCommands } from './operations/index.ts';
import { addPlansCommand } from './plans.ts';
import { addProjectsCommand } from './projects.ts';
import { addRescanCommand } from './rescan.ts';
import { addSecretCommand } from './secret.ts';
import { addServeCommand } from './serve.ts';
import { addSuspendCommands } from './suspend.ts';
import { printNote, surviveOutputErrors } from './terminal.ts';
import { addTokensCommand } from './tokens.ts';
import { addWebhooksCommand } from './webhooks.ts';

/** Not a bug, so its message says all. A failed system call names its cause and its path. */
function isExpected(error: unknown): error is Error {
  const isOurs = [OperatorError, UnavailableError, ApiError].some((kind) => error instanceof kind);
  return isOurs || (error instanceof Error && 'syscall' in error);
}

/** Runs the command line. Tests of rules over hours or months pass a clock that they can move. */
export async function runProgram(argv: string[] = process.argv, clock: Clock = systemClock): Promise<void> {
  surviveOutputErrors();
  const program = new Command('stowage')
    .description(
      'Self-hosted file uploads: verified, scanned and stored. Settings are STOWAGE_* environment variables.',
    )
    .version(packageVersion())
    .showHelpAfterError('Add --help to see how it is used.');

  program.commandsGroup('Run the service:');
  addServeCommand(program, clock);
  addInitCommand(program);
  addProjectsCommand(program);
  addKeysCommand(program);
  addTokensCommand(program);
  addPlansCommand(program);
  addLimitsCommand(program);
  addSuspendCommands(program);
  addWebhooksCommand(program);
  addAccountCommands(program);
  addOperationCommands(program);
  addRescanCommand(program);
  addSecretCommand(program);
  program.commandsGroup('Use a running service, with STOWAGE_URL and STOWAGE_API_KEY or STOWAGE_TOKEN:');
  addClientCommands(program);

  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (!isExpected(error)) throw error;
    printNote(`stowage: ${errorMessage(error)}`);
    process.exitCode = 1;
  }
}
