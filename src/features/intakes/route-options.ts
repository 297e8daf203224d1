import { intakeParams } from '../../contract/intakes/intake.ts';
import type { IntakeRow } from '../../platform/database/tables/intakes.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Set on the workspace routes that name an intake. */
    intake: IntakeRow;
  }
}

export const view = { permission: 'intake:view' } as const;
export const manage = { permission: 'intake:manage' } as const;

export const tags = ['Intakes'];
export const oneIntake = { tags, params: intakeParams };
