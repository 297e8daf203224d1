import * as wire from '../../../contract/intakes/intake.ts';
import { pageOf, success } from '../../../contract/schemas/common.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { toIntake } from '../intake-shapes.ts';
import { sendLogo } from '../logos.ts';
import { manage, oneIntake, tags, view } from '../route-options.ts';
import { activateIntake, deleteIntake, disableIntake } from './change-status.ts';
import { listIntakes } from './list-intakes.ts';
import { createIntake, duplicateIntake, updateIntake } from './save-intake.ts';

const givesIntake = { ...oneIntake, response: { 200: wire.intakeReply } };
const makesIntake = { tags, response: { 201: wire.intakeReply } };

export function buildingRoutes(routes: Routes, services: Services): void {
  const wrap = (row: IntakeRow): { intake: wire.Intake } => ({ intake: toIntake(services, row) });

  routes.get(
    '/intakes',
    {
      config: { ...view, perProject: true },
      schema: {
        tags,
        operationId: 'listIntakes',
        summary: 'List intakes, newest first',
        querystring: wire.intakeQuery,
        response: { 200: pageOf(wire.intake) },
      },
    },
    ({ member, query }) => listIntakes(services, member, query),
  );

  routes.post(
    '/intakes',
    {
      config: { ...manage, perProject: true },
      schema: {
        ...makesIntake,
        operationId: 'createIntake',
        summary: 'Create a draft',
        body: wire.newIntake,
      },
    },
    async ({ member, body }, reply) => reply.code(201).send(wrap(await createIntake(services, member, body))),
  );

  routes.get(
    '/intakes/:intakeId',
    { config: view, schema: { ...givesIntake, operationId: 'getIntake', summary: 'Read an intake' } },
    async ({ intake }) => wrap(intake),
  );

  routes.patch(
    '/intakes/:intakeId',
    {
      config: manage,
      schema: {
        ...givesIntake,
        operationId: 'updateIntake',
        summary: 'Change an intake',
        description: 'What is left out stays as it is. Files in a removed field stay in their submissions.',
        body: wire.intakeChange,
      },
    },
    async ({ member, intake, body }) => wrap(await updateIntake(services, member, intake.id, body)),
  );

  routes.delete(
    '/intakes/:intakeId',
    {
      config: manage,
      schema: {
        ...oneIntake,
        operationId: 'deleteIntake',
        summary: 'Delete an intake and keep its files',
        response: { 200: success },
      },
    },
    async ({ member, intake }) => {
      await deleteIntake(services, member, intake.id);
      return { success: true as const };
    },
  );

  routes.post(
    '/intakes/:intakeId/duplicate',
    {
      config: manage,
      schema: {
        ...oneIntake,
        ...makesIntake,
        operationId: 'duplicateIntake',
        summary: 'Copy an intake as a draft',
      },
    },
    async ({ member, intake }, reply) =>
      reply.code(201).send(wrap(await duplicateIntake(services, member, intake.id))),
  );

  routes.post(
    '/intakes/:intakeId/activate',
    { config: manage, schema: { ...givesIntake, operationId: 'activateIntake', summary: 'Open the link' } },
    async ({ member, intake }) => wrap(await activateIntake(services, member, intake.id)),
  );

  routes.post(
    '/intakes/:intakeId/disable',
    { config: manage, schema: { ...givesIntake, operationId: 'disableIntake', summary: 'Close the link' } },
    async ({ member, intake }) => wrap(await disableIntake(services, member, intake.id)),
  );

  routes.get(
    '/intakes/:intakeId/logo',
    {
      config: view,
      schema: {
        ...oneIntake,
        operationId: 'getIntakeLogo',
        summary: 'Download the logo',
        produces: ['image/*'],
      },
    },
    ({ intake }, reply) => sendLogo(services.db, reply, intake.id),
  );
}
