import { createInterface } from 'node:readline/promises';
import type { Erasure, NewErasure } from '../../../../sdk/src/management.ts';
import { OperatorError } from '../../../platform/failures.ts';
import { printJson, printLine } from '../../terminal.ts';
import { chosenProject, withManagement } from '../with-client.ts';
import type { SelectFlags } from './select.ts';

export interface EraseFlags extends Omit<SelectFlags, 'search'> {
  dryRun?: boolean;
  yes?: boolean;
  wait: boolean;
}

function describe({ fileCount, uploadCount }: Erasure): string {
  const files = `${fileCount} ${fileCount === 1 ? 'file' : 'files'}`;
  return uploadCount === 0
    ? files
    : `${files} and ${uploadCount} unfinished or failed ${uploadCount === 1 ? 'upload' : 'uploads'}`;
}

async function confirm(question: string, signal: AbortSignal): Promise<void> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const ended = new Promise<string>((resolve) => prompt.once('close', () => resolve('')));
  const answer = await Promise.race([prompt.question(`${question} [y/N] `, { signal }), ended]).finally(() =>
    prompt.close(),
  );
  if (!/^y(es)?$/i.test(answer.trim())) throw new OperatorError('Nothing was erased.');
}

function matchOf({
  metadata,
  folder,
}: EraseFlags): { metadata: Record<string, string> } | { folderPath: string } {
  if (metadata && folder === undefined) return { metadata };
  if (!metadata && folder !== undefined) return { folderPath: folder };
  throw new OperatorError('Say what to erase with either --metadata or --folder.');
}

export function eraseFiles(flags: EraseFlags): Promise<void> {
  const match = matchOf(flags);
  return withManagement(async ({ management, signal }) => {
    const { erasures } = management;
    const wanted: NewErasure = {
      ...match,
      projectId: await chosenProject(management, flags.project, signal),
    };
    if (process.stdin.isTTY && !flags.yes && !flags.dryRun) {
      const counted = await erasures.create({ ...wanted, dryRun: true }, { signal });
      await confirm(`Erase ${describe(counted)}? It cannot be undone.`, signal);
    }
    let erasure = await erasures.create({ ...wanted, dryRun: flags.dryRun }, { signal });
    if (flags.wait) erasure = await erasures.waitUntilDone(erasure.id, { signal, timeoutMs: Infinity });

    if (flags.json) printJson({ erasure });
    else if (erasure.dryRun) printLine(`Would erase ${describe(erasure)}.`);
    else printLine(`${erasure.status === 'done' ? 'Erased' : 'Erasing'} ${describe(erasure)}  ${erasure.id}`);
  });
}
