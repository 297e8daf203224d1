/** A template is a copy of an intake's settings. It is kept until a member deletes or replaces it. */
import { ApiError, notFound } from '../../../contract/errors.ts';
import { MAX_TEMPLATES, templateNameKey } from '../../../contract/intakes/rules.ts';
import {
  type NewTemplate,
  type Template,
  type TemplateSummary,
  templateSettings,
} from '../../../contract/intakes/templates.ts';
import type { Page, PageQuery } from '../../../contract/schemas/common.ts';
import { isoTime } from '../../../platform/clock.ts';
import { fromJson, toJson } from '../../../platform/database/codec.ts';
import type { Executor, Transaction } from '../../../platform/database/database.ts';
import type { IntakeTemplateRow } from '../../../platform/database/tables/intakes.ts';
import type { Member, Scope } from '../../../platform/http/routes.ts';
import { newId } from '../../../platform/ids.ts';
import type { Services } from '../../../platform/services.ts';
import { recordAudit } from '../../audit/index.ts';
import { lockOwnIntake } from '../intake-queries.ts';
import { toIntake } from '../intake-shapes.ts';
import { findLogo } from '../logos.ts';
import { newestFirst } from '../newest-first.ts';

function toSummary(row: Omit<IntakeTemplateRow, 'logo' | 'workspace_id'>): TemplateSummary {
  return {
    id: row.id,
    name: row.name,
    fieldLabels: fromJson(row.settings).uploadFields.map(({ label }) => label),
    createdAt: isoTime(row.created_at),
  };
}

function toTemplate(row: IntakeTemplateRow): Template {
  const settings = fromJson(row.settings);
  return { ...toSummary(row), settings: { ...settings, branding: { ...settings.branding, logo: row.logo } } };
}

export async function listTemplates(
  db: Executor,
  scope: Scope,
  page: PageQuery,
): Promise<Page<TemplateSummary>> {
  const templates = db.query
    .selectFrom('intake_templates')
    .select(['id', 'name', 'settings', 'created_at'])
    .where('workspace_id', '=', scope.workspaceId);
  const { items, nextCursor } = await newestFirst(templates, 'id', page);
  return { items: items.map(toSummary), nextCursor };
}

export async function getTemplate(db: Executor, scope: Scope, id: string): Promise<Template> {
  const row = await db.query
    .selectFrom('intake_templates')
    .selectAll()
    .where('id', '=', id)
    .where('workspace_id', '=', scope.workspaceId)
    .executeTakeFirst();
  if (row === undefined) throw notFound('template');
  return toTemplate(row);
}

async function makeRoom(
  tx: Transaction,
  { workspaceId }: Scope,
  { name, replace }: NewTemplate,
): Promise<void> {
  await tx.lock(`intake-templates:${workspaceId}`);
  const others = await tx.query
    .selectFrom('intake_templates')
    .select(['id', 'name'])
    .where('workspace_id', '=', workspaceId)
    .execute();
  const namesake = others.find((other) => templateNameKey(other.name) === templateNameKey(name));
  if (namesake && !replace) {
    throw new ApiError(
      'INVALID_STATE',
      `There is a template named "${namesake.name}". Choose another name, or replace it.`,
    );
  }
  if (namesake) await tx.query.deleteFrom('intake_templates').where('id', '=', namesake.id).execute();
  else if (others.length >= MAX_TEMPLATES) {
    throw new ApiError(
      'INVALID_STATE',
      `A workspace keeps at most ${MAX_TEMPLATES} templates. Delete one first.`,
    );
  }
}

export function saveTemplate(services: Services, member: Member, request: NewTemplate): Promise<Template> {
  return services.db.transaction(async (tx) => {
    const intake = toIntake(services, await lockOwnIntake(tx, member, request.intakeId));
    await makeRoom(tx, member, request);
    const logo = await findLogo(tx, intake.id);
    const row: IntakeTemplateRow = {
      id: newId(),
      workspace_id: member.workspaceId,
      name: request.name,
      // Parsing drops what a template leaves out.
      settings: toJson(templateSettings.parse({ ...intake, branding: { ...intake.branding, logo: null } })),
      logo: logo ? `data:${logo.content_type};base64,${logo.base64}` : null,
      created_at: services.clock.now(),
    };
    await tx.query.insertInto('intake_templates').values(row).execute();
    const summary = `Saved the intake "${intake.name}" as the template "${row.name}"`;
    await recordAudit(services, tx, member, { action: 'intake.template_saved', targetId: row.id, summary });
    return toTemplate(row);
  });
}

export function deleteTemplate(services: Services, member: Member, id: string): Promise<void> {
  return services.db.transaction(async (tx) => {
    const { name } = await getTemplate(tx, member, id);
    await tx.query.deleteFrom('intake_templates').where('id', '=', id).execute();
    const summary = `Deleted the intake template "${name}"`;
    await recordAudit(services, tx, member, { action: 'intake.template_deleted', targetId: id, summary });
  });
}
