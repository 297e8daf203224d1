import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Finding } from '../../app/operations/doctor.ts';
import { commandBasics } from '../operator.ts';
import { printJson, printLine } from '../terminal.ts';
import { describeBlobs, printBlobReport } from './blob-report.ts';
import { withProgress } from './progress.ts';

interface Flags {
  json?: boolean;
  prune?: boolean;
  withoutSecret?: boolean;
}

async function runDoctor({ json }: Flags): Promise<void> {
  const { doctor } = await import('../../app/operations/doctor.ts');
  const checks: Finding[] = [];
  await doctor(await commandBasics(), (finding) => {
    checks.push(finding);
    if (!json) printLine(`${finding.status.padEnd(8)} ${finding.check.padEnd(9)} ${finding.message}`);
  });
  const ok = checks.every(({ status }) => status !== 'failed');
  if (json) printJson({ ok, checks });
  if (!ok) process.exitCode = 1;
}

async function runVerify(flags: Flags): Promise<void> {
  const [{ verify }, basics] = await Promise.all([import('../../app/operations/verify.ts'), commandBasics()]);
  const report = await withProgress((progress) => verify(basics, { prune: flags.prune === true, progress }));
  const strays = report.unreferenced.length;
  const outcome = flags.prune
    ? `Removed ${report.pruned}; those under an hour old, or not named as Stowage names them, stay.`
    : '`stowage verify --prune` removes them.';
  printBlobReport(flags, report, [
    ...report.unreferenced.map(({ key }) => `unreferenced  ${key}`),
    `Checked ${describeBlobs(report)}.`,
    ...(strays > 0 ? [`${strays} unreferenced. ${outcome}`] : []),
  ]);
}

async function runBackup(directory: string, flags: Flags): Promise<void> {
  const [{ backup }, basics] = await Promise.all([import('../../app/operations/backup.ts'), commandBasics()]);
  const report = await withProgress((progress) =>
    backup(basics, resolve(directory), {
      prune: flags.prune === true,
      withoutSecret: flags.withoutSecret === true,
      progress,
    }),
  );
  printBlobReport(flags, report, [
    `Backed up the database and ${describeBlobs(report)} to ${directory}. Copied ${report.copied}, pruned ${report.pruned}.`,
    report.includesSecret
      ? 'The backup holds the secret: keep it private.'
      : `Keep ${basics.settings.secret === undefined ? join(basics.settings.dataDir, 'secret') : 'STOWAGE_SECRET'} safe: the backup does not hold it, and a restore needs it.`,
    ...(report.isEncrypted
      ? ['Its files are encrypted: a restore needs STOWAGE_ENCRYPTION_KEY as it is now.']
      : []),
  ]);
}

async function runRestore(directory: string, flags: Flags): Promise<void> {
  const [{ restore }, basics] = await Promise.all([
    import('../../app/operations/restore.ts'),
    commandBasics(),
  ]);
  const report = await withProgress((progress) => restore(basics, resolve(directory), progress));
  printBlobReport(flags, report, [
    `Restored ${report.rows} rows and ${describeBlobs(report)}, as of ${report.takenAt}.`,
  ]);
}

async function runEncrypt({ json }: Flags): Promise<void> {
  const [{ encrypt }, basics] = await Promise.all([
    import('../../app/operations/encrypt.ts'),
    commandBasics(),
  ]);
  const report = await withProgress((progress) => encrypt(basics, progress));
  if (json) return printJson(report);
  printLine(
    `Encrypted ${describeBlobs({ blobs: report.encrypted, bytes: report.bytes })}. Every blob is now encrypted.`,
  );
  if (basics.settings.encryptionKeys?.previous)
    printLine(
      'STOWAGE_PREVIOUS_ENCRYPTION_KEY can now be removed. Keep that key for the backups made before now.',
    );
}

export function addOperationCommands(program: Command): void {
  const command = (usage: string, description: string): Command =>
    program.command(usage).description(description).option('--json', 'print the result as JSON');

  command('doctor', 'Try each configured service').action(runDoctor);
  command('verify', 'Check every stored file against its SHA-256')
    .option('--prune', 'remove blobs that the database does not know, if over an hour old')
    .action(runVerify);
  command('backup <directory>', 'Back up while serving; a repeat copies only new blobs')
    .option('--prune', 'also remove from the backup the bytes of files since deleted')
    .option(
      '--without-secret',
      'keep a generated secret out of the backup; a restore then needs your own copy',
    )
    .action(runBackup);
  command('encrypt', 'Encrypt the blobs from before, or finish a change of key, while serving').action(
    runEncrypt,
  );
  command('restore <directory>', 'Load a backup into an empty database and store').action(runRestore);
}
