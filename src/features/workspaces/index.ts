export {
  type Administrator,
  addPlan,
  deletePlan,
  editPlan,
  listPlans,
  listPlansInUse,
} from './plans.ts';
export { renameWorkspace } from './rename-workspace.ts';
export { changeLimits, setLimits } from './set-limits.ts';
export { checkNotSuspended, isSuspendedSql, saveSuspension, workspaceSuspended } from './suspension.ts';
export {
  deletedWorkspaces,
  findWorkspace,
  getWorkspace,
  insertWorkspace,
  limitsOf,
  listWorkspaces,
  markWorkspaceDeleted,
  removeWorkspaceRow,
  suspensionOf,
  type Workspace,
  workspacePlans,
} from './workspaces.ts';
