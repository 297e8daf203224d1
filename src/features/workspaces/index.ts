export { renameWorkspace } from './rename-workspace.ts';
export { setLimits } from './set-limits.ts';
export {
  getWorkspace,
  insertWorkspace,
  listWorkspaces,
  type Workspace,
  workspacePlans,
} from './workspaces.ts';
