import type { TemplateSettings } from '../../../../../src/contract/intakes/templates.ts';
import { type Draft, draftOf, newField } from '../builder/draft.ts';

/** The draft as a template fills it in. What no template holds stays as it was typed. */
export function draftOfTemplate(
  { uploadFields, branding, ...settings }: TemplateSettings,
  typed: Draft,
): Draft {
  const filled = draftOf(
    { ...settings, uploadFields: [], branding: { ...branding, logoUrl: branding.logo } },
    typed.projectId,
  );
  const { folderPath, password, passwordVersion, allowedEmails, expiry, expiryDate } = typed;
  const { maxSubmissions, unsubmittedDays, unsubmittedMegabytes, webhookId, notifyOwner } = typed;
  return {
    ...filled,
    fields: uploadFields.map((field) => ({ ...newField(), ...field })),
    ...{ folderPath, password, passwordVersion, allowedEmails, expiry, expiryDate },
    ...{ maxSubmissions, unsubmittedDays, unsubmittedMegabytes, webhookId, notifyOwner },
  };
}
