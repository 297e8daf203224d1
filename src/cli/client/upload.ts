import { OperatorError } from '../../platform/failures.ts';
import { printJson, printLine, printNote } from '../terminal.ts';
import { ExistingFiles } from './existing-files.ts';
import { type FindFlags, type Found, findFiles } from './find-files.ts';
import { filesInManifest } from './manifest.ts';
import { type Outcome, type SendFlags, uploadOne } from './upload-one.ts';
import { type Client, chosenProject, ENDS_THE_RUN, namedProject, withClient } from './with-client.ts';

export interface UploadFlags extends FindFlags, SendFlags {
  concurrency: number;
  manifest?: string;
  skipExisting?: boolean;
  json?: boolean;
}

function printOutcome({ source, status, fileId, file, error, reason }: Outcome): void {
  if (status === 'failed') printNote(`Failed    ${source}: ${error?.message}`);
  else if (status === 'skipped') printNote(`Skipped   ${source} (${reason})`);
  else printLine(`${file ? 'Uploaded' : 'Stored  '}  ${source}  ${fileId}`);
  if (file) printLine(`          ${file.url}`);
}

function printSummary(outcomes: Outcome[]): void {
  const counts = new Map<string, number>();
  for (const { status } of outcomes) counts.set(status, (counts.get(status) ?? 0) + 1);
  printNote([...counts].map(([status, count]) => `${count} ${status}`).join(', '));
}

async function uploadAll(client: Client, files: Found[], flags: UploadFlags): Promise<Outcome[]> {
  const error = { code: 'NOT_TRIED', message: 'The run stopped before this file.' };
  const outcomes = files.map(({ source }): Outcome => ({ source, status: 'failed', error }));
  const existing = flags.skipExisting
    ? new ExistingFiles(client.manage(), flags.project ?? '', client.signal)
    : undefined;
  const queue = files.entries();
  let stopped = false;
  const work = async (): Promise<void> => {
    for (const [index, found] of queue) {
      if (stopped || client.signal.aborted) return;
      const outcome = await uploadOne(client, found, flags, existing);
      outcomes[index] = { ...outcome, exportedId: found.exported?.id };
      stopped ||= ENDS_THE_RUN.has(outcome.error?.code ?? '');
      if (!flags.json) client.bars.above(() => printOutcome(outcome));
    }
  };
  await Promise.all(Array.from({ length: flags.concurrency }, work));
  return outcomes;
}

/** So that `--skip-unsupported` skips nothing that the project takes. A key that may not read cannot ask. */
async function extraExtensionsFor(
  { stowage, manage, signal }: Client,
  flags: UploadFlags,
): Promise<string[] | undefined> {
  if (!flags.skipUnsupported) return undefined;
  const projectId = namedProject(flags.project);
  const projects = await stowage
    .whoami({ signal })
    .then(
      (key) => key.projects,
      () => manage().projects.list({ signal }).all(),
    )
    .catch(() => []);
  return projects.find(({ id }) => projectId === undefined || id === projectId)?.extraExtensions;
}

export function upload(paths: string[], given: UploadFlags): Promise<void> {
  if ((given.manifest === undefined) === (paths.length === 0))
    throw new OperatorError('Name the files and folders to upload, or else an export with --manifest.');
  return withClient(async (client) => {
    const project = given.skipExisting
      ? await chosenProject(client.manage(), given.project, client.signal)
      : given.project;
    const flags = { ...given, project };
    const files =
      flags.manifest === undefined
        ? await findFiles(paths, { ...flags, extraExtensions: await extraExtensionsFor(client, flags) })
        : await filesInManifest(flags.manifest);
    if (files.length === 0) throw new OperatorError('There are no files to upload there.');
    if (flags.name && files.length > 1) throw new OperatorError('--name is for a single file.');
    if (!flags.name && paths.includes('-'))
      throw new OperatorError('Standard input needs --name, as in --name data.csv.');
    const outcomes = await uploadAll(client, files, flags);
    if (flags.json) printJson({ files: outcomes });
    else if (outcomes.length > 1) printSummary(outcomes);
    if (outcomes.some(({ status }) => status === 'failed')) process.exitCode = 1;
  });
}
