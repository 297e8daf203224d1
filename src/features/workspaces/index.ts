export { renameWorkspace } from './rename-workspace.ts';
export { setLimits } from './set-limits.ts';
export {
  deletedWorkspaces,
  getWorkspace,
  insertWorkspace,
  listWorkspaces,
  markWorkspaceDeleted,
  removeWorkspaceRow,
  type Workspace,
  workspacePlans,
} from './workspaces.ts';
