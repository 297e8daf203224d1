import { type Command, InvalidArgumentError } from 'commander';
import * as z from 'zod';
import { countToRescan, type Rescanned, rescan } from '../features/files/index.ts';
import { errorMessage, UnavailableError } from '../platform/failures.ts';
import type { Services } from '../platform/services.ts';
import { withProgress } from './operations/progress.ts';
import { withServices } from './operator.ts';
import { printJson, printLine, printNote } from './terminal.ts';

const FILES_AT_ONCE = 4;

interface Flags {
  since?: number;
  json?: boolean;
}

const dayOrTime = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);

function readSince(text: string): number {
  const { data } = dayOrTime.safeParse(text.trim());
  if (data === undefined)
    throw new InvalidArgumentError('Give a day such as 2030-01-31, or a time such as 2030-01-31T12:00:00Z.');
  return Date.parse(data);
}

async function run(services: Services, { since, json }: Flags): Promise<void> {
  const listed: Record<'quarantined' | 'released' | 'unscanned', Omit<Rescanned, 'outcome'>[]> = {
    quarantined: [],
    released: [],
    unscanned: [],
  };
  const total = await countToRescan(services, since);
  let scanned = 0;
  let stoppedBy: string | undefined;
  await withProgress(async (progress) => {
    for await (const { outcome, ...file } of rescan(services, {
      since,
      atOnce: FILES_AT_ONCE,
      label: 'command line',
    })) {
      if (outcome === 'gone') continue;
      if (outcome !== 'clean') listed[outcome].push(file);
      if (outcome !== 'unscanned') scanned++;
      progress('Scanning files', scanned, Math.max(scanned, total, 1));
    }
  }).catch((error: unknown) => {
    // What it did until then is still reported.
    if (!(error instanceof UnavailableError)) throw error;
    stoppedBy = errorMessage(error);
  });

  const scanners = services.scanners.map(({ name }) => name);
  const ok = stoppedBy === undefined && listed.unscanned.length === 0;
  if (json) printJson({ ok, scanners, scanned, ...listed, stoppedBy });
  else {
    for (const [outcome, files] of Object.entries(listed))
      for (const { fileId, reason } of files) printLine(`${outcome.padEnd(12)} ${fileId}  ${reason}`);
    const by = scanners.includes('clamav') ? 'the built-in scanner and ClamAV' : 'the built-in scanner alone';
    printLine(
      `Scanned ${scanned} ${scanned === 1 ? 'file' : 'files'} with ${by}, and quarantined ${listed.quarantined.length}.`,
    );
  }
  if (stoppedBy)
    printNote(`stowage: The rescan stopped early, and the other files are as they were. ${stoppedBy}`);
  if (!ok) process.exitCode = 1;
}

export function addRescanCommand(program: Command): void {
  program
    .command('rescan')
    .description('Scan stored files again, and quarantine those that are now refused')
    .option(
      '--since <date>',
      'only files uploaded since a day (UTC) or a time, such as 2030-01-31',
      readSince,
    )
    .option('--json', 'print the result as JSON')
    .action((flags: Flags) => withServices((services) => run(services, flags), { scans: true }));
}
