export const SERVER_ROLES = ['api', 'edge', 'worker'] as const;
export type ServerRole = (typeof SERVER_ROLES)[number];
