import type { Command } from 'commander';
import { suspensionRequest } from '../contract/dashboard/workspace.ts';
import { setSuspension } from '../features/usage/index.ts';
import { validate } from '../platform/http/validation.ts';
import { inWorkspace, type WorkspaceFlags, workspaceCommand } from './operator.ts';
import { printResult } from './tables.ts';

function change(flags: WorkspaceFlags, reason: string | null): Promise<void> {
  return inWorkspace(flags, async (services, actor) => {
    const workspace = await setSuspension(services, actor, reason);
    printResult(flags, { workspace }, [
      [`${workspace.name} is ${reason === null ? 'active' : 'suspended'}.`],
    ]);
  });
}

export function addSuspendCommands(program: Command): void {
  workspaceCommand(program, 'suspend', "Stop a workspace's keys, uploads and URLs, and delete nothing")
    .requiredOption('--reason <text>', 'its members see this')
    .action((flags: WorkspaceFlags & { reason: string }) =>
      change(flags, validate(suspensionRequest.shape.reason, flags.reason, '--reason')),
    );
  workspaceCommand(program, 'unsuspend', 'Restore a suspended workspace').action((flags: WorkspaceFlags) =>
    change(flags, null),
  );
}
