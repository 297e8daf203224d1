import { printJson, printLine } from '../terminal.ts';
import { withClient } from './with-client.ts';

export function whoami(flags: { json?: boolean }): Promise<void> {
  return withClient(async ({ stowage, signal }) => {
    const key = await stowage.whoami({ signal });
    if (flags.json) return printJson(key);
    printLine(`Key          ${key.apiKeyId}  ${key.name}`);
    printLine(`Workspace    ${key.workspaceId}`);
    printLine(`Permissions  ${key.permissions.join(', ')}`);
    printLine(`Scope        ${key.allProjects ? 'all projects' : 'these projects only'}`);
    for (const { id, name } of key.projects) printLine(`Project      ${id}  ${name}`);
  });
}
