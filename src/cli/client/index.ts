import { type Command, InvalidArgumentError } from 'commander';
import type { DownloadFlags } from './download.ts';
import type { EraseFlags } from './files/erase.ts';
import type { ExportFlags } from './files/export.ts';
import type { ListFlags } from './files/list.ts';
import type { UploadFlags } from './upload.ts';

const SETTINGS_HELP = `
Environment:
  STOWAGE_URL      the server (default: http://localhost:4000)
  STOWAGE_API_KEY  an API key
  STOWAGE_TOKEN    an access token: for "files" and --skip-existing, or in place of a key`;

function wholeNumberUpTo(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

function addPair(text: string, pairs: Record<string, string> = {}): Record<string, string> {
  const equals = text.indexOf('=');
  if (equals < 1) throw new InvalidArgumentError('Write it as key=value.');
  return { ...pairs, [text.slice(0, equals)]: text.slice(equals + 1) };
}

/** A second value would silently replace the first, and choose other files than were meant. */
function addCondition(text: string, pairs: Record<string, string> = {}): Record<string, string> {
  const all = addPair(text, pairs);
  if (Object.keys(all).length > Object.keys(pairs).length) return all;
  throw new InvalidArgumentError('Give each key once: a file has to match all the pairs.');
}

function addFilesCommand(program: Command): void {
  const files = program.command('files').description('List, export and erase files, with an access token');
  const command = (name: string, description: string, withoutProject: string): Command =>
    files
      .command(name)
      .description(description)
      .option('--project <id>', `the project (default: STOWAGE_PROJECT_ID, or ${withoutProject})`)
      .option('--folder <path>', 'this folder and all below it')
      .option('--metadata <key=value>', 'files that have this pair; may be repeated', addCondition)
      .option('--json', 'print the result as JSON')
      .addHelpText('after', SETTINGS_HELP);

  command('list', 'List files, oldest first', 'all that the token sees')
    .option('--search <text>', 'files with this in their name')
    .option('--limit <n>', 'stop after this many', wholeNumberUpTo(1_000_000_000))
    .action(async (flags: ListFlags) => (await import('./files/list.ts')).listFiles(flags));

  command('export', 'Save files and a manifest in a folder; run it again to resume', "the token's only one")
    .argument('<directory>')
    .option('--search <text>', 'files with this in their name')
    .option('--concurrency <n>', 'files to fetch at once', wholeNumberUpTo(32), 4)
    .action(async (folder: string, flags: ExportFlags) =>
      (await import('./files/export.ts')).exportFiles(folder, flags),
    );

  command(
    'erase',
    'Erase files by metadata or folder, with every trace of their names',
    "the token's only one",
  )
    .option('--dry-run', 'only count them')
    .option('-y, --yes', 'do not ask first, as it does on a terminal')
    .option('--no-wait', 'finish once the erasure has started')
    .action(async (flags: EraseFlags) => (await import('./files/erase.ts')).eraseFiles(flags));
}

/** The commands that call a running server through the SDK. Each loads its code when it runs. */
export function addClientCommands(program: Command): void {
  const command = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .option('--json', 'print the result as JSON')
      .addHelpText('after', SETTINGS_HELP);

  command('upload', 'Upload files, folders and URLs, and wait until they are checked')
    .argument('[paths...]', 'files, folders, URLs for the server to fetch, or - for standard input')
    .option('--project <id>', "the project (default: STOWAGE_PROJECT_ID, or the key's only project)")
    .option('--folder <path>', 'the folder to put them in')
    .option('--name <name>', 'another name for a single file; needed for standard input')
    .option('--public', 'let anyone with the link read them')
    .option('--metadata <key=value>', 'a pair to store with each file; may be repeated', addPair)
    .option('--correct-type', 'correct a wrong or unusual extension where it is clear what the file is')
    .option('--hidden', 'in folders, also take names that start with a dot')
    .option('--skip-unsupported', 'in folders, skip empty files and unsupported types instead of failing')
    .option('--skip-existing', 'skip files that are stored with the same path, content and metadata')
    .option(
      '--manifest <export>',
      'upload what "files export" saved, with its paths, metadata and visibility',
    )
    .option('--concurrency <n>', 'files to send at once', wholeNumberUpTo(32), 4)
    .option('--timeout <seconds>', "how long to wait for each file's checks", wholeNumberUpTo(86_400), 600)
    .option('--no-wait', 'finish once the bytes are stored')
    .action(async (paths: string[], flags: UploadFlags) =>
      (await import('./upload.ts')).upload(paths, flags),
    );

  command('download', 'Download a file and check its SHA-256')
    .argument('<file-id>')
    .option(
      '-o, --output <path>',
      "a file, a folder, or - for standard output (default: the file's own name)",
    )
    .option('--force', 'replace a file that exists')
    .action(async (id: string, flags: DownloadFlags) => (await import('./download.ts')).download(id, flags));

  command('delete', 'Delete files')
    .argument('<file-ids...>')
    .action(async (ids: string[], flags: { json?: boolean }) =>
      (await import('./delete.ts')).deleteFiles(ids, flags),
    );

  addFilesCommand(program);

  command('whoami', "Show the API key's permissions and projects").action(async (flags: { json?: boolean }) =>
    (await import('./whoami.ts')).whoami(flags),
  );
}
