export { type LimitsChange, setLimits } from './set-limits.ts';
export { getWorkspace, insertWorkspace, listWorkspaces, type Workspace } from './workspaces.ts';
