export { type Api, api, type QueryParams } from './client.ts';
export * from './pictures.ts';
export { refreshPlans, usePlans } from './plans.ts';
export * from './projects.ts';
export * from './queries.ts';
export { enterDashboard, type Me, meQuery, refreshMe, signOut, useMe } from './session.ts';
export { changesTo, type Labels, useEdits } from './use-edits.ts';
export { useMayPay, useWorkspace, type Workspace } from './workspace.ts';
