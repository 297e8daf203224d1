import * as wire from '../../../contract/intakes/templates.ts';
import { pageOf, pageQuery, success } from '../../../contract/schemas/common.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { manage, tags, view } from '../route-options.ts';
import { deleteTemplate, getTemplate, listTemplates, saveTemplate } from './templates.ts';

const oneTemplate = { tags, params: wire.templateParams };

export function templateRoutes(routes: Routes, services: Services): void {
  routes.get(
    '/intake-templates',
    {
      config: view,
      schema: {
        tags,
        operationId: 'listIntakeTemplates',
        summary: "List the workspace's templates, newest first",
        querystring: pageQuery,
        response: { 200: pageOf(wire.templateSummary) },
      },
    },
    ({ member, query }) => listTemplates(services.db, member, query),
  );

  routes.post(
    '/intake-templates',
    {
      config: manage,
      schema: {
        tags,
        operationId: 'createIntakeTemplate',
        summary: "Save an intake's settings as a template",
        body: wire.newTemplate,
        response: { 201: wire.templateReply },
      },
    },
    async ({ member, body }, reply) =>
      reply.code(201).send({ template: await saveTemplate(services, member, body) }),
  );

  routes.get(
    '/intake-templates/:templateId',
    {
      config: view,
      schema: {
        ...oneTemplate,
        operationId: 'getIntakeTemplate',
        summary: 'Read a template',
        response: { 200: wire.templateReply },
      },
    },
    async ({ member, params }) => ({ template: await getTemplate(services.db, member, params.templateId) }),
  );

  routes.delete(
    '/intake-templates/:templateId',
    {
      config: manage,
      schema: {
        ...oneTemplate,
        operationId: 'deleteIntakeTemplate',
        summary: 'Delete a template',
        response: { 200: success },
      },
    },
    async ({ member, params }) => {
      await deleteTemplate(services, member, params.templateId);
      return { success: true as const };
    },
  );
}
