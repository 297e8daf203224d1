import type { Command } from 'commander';
import { FEATURES } from '../app/features.ts';
import { keyId } from '../platform/keys/ring-state.ts';
import { retireSecret, rotateSecret } from '../platform/keys/rotation.ts';
import type { Resealing, SealedColumn } from '../platform/keys/sealed-columns.ts';
import type { Services } from '../platform/services.ts';
import { withServices } from './operator.ts';
import { printJson, printLine, printNote } from './terminal.ts';

interface Flags {
  json?: boolean;
}

function printStatus({ signer }: Services, { json }: Flags, resealing?: Resealing): void {
  const { state } = signer;
  const idOf = (fingerprint: string | undefined): string | null => (fingerprint ? keyId(fingerprint) : null);
  const [current, previous, next] = [state.current, state.previous, signer.next?.fingerprint].map(idOf);
  const retired = state.retired.map(keyId);
  const lines = [
    `current   ${current}  signs and seals`,
    previous && `previous  ${previous}  what it signed works until \`stowage secret retire\``,
    next && `next      ${next}  waits for \`stowage secret rotate\``,
    ...retired.map((id) => `retired   ${id}  nothing that it signed works`),
    resealing && `Values sealed again: ${resealing.resealed}.`,
  ];
  if (json) printJson({ current, previous, next, retired, ...resealing });
  else for (const line of lines) if (line) printLine(line);
  for (const value of resealing?.unreadable ?? []) {
    printNote(`stowage: No secret at hand opens ${value}, so it was left as it is.`);
    process.exitCode = 1;
  }
}

/** Somebody who skips `rotate` after a leak must not take this for success. */
function retire(services: Services, columns: SealedColumn[]): Promise<Resealing> {
  if (!services.signer.state.previous)
    printNote(
      'No previous secret is left to retire. To end the current one, run `stowage secret rotate` first.',
    );
  return retireSecret(services, columns);
}

export function addSecretCommand(program: Command): void {
  const secret = program.command('secret').description("Replace the installation's secret, while serving");
  const add = (
    name: string,
    description: string,
    change?: (services: Services, columns: SealedColumn[]) => Promise<Resealing>,
  ): Command =>
    secret
      .command(name)
      .description(description)
      .option('--json', 'print JSON')
      .action((flags: Flags) =>
        withServices(async (services) => {
          const columns = FEATURES.flatMap(({ sealedColumns = [] }) => sealedColumns);
          printStatus(services, flags, await change?.(services, columns));
        }),
      );

  add('status', 'Show the ids of the secrets, and what each is good for');
  add('rotate', 'Generate a new secret, or adopt STOWAGE_SECRET, and seal everything again', rotateSecret);
  add('retire', 'End every URL, link and sign-in that the previous secret signed', retire);
}
