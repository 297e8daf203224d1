import { invalid } from '../../../contract/errors.ts';
import type { FieldDraft } from '../../../contract/intakes/intake.ts';
import type { UploadField } from '../../../contract/intakes/parts.ts';
import { keyFromLabel } from '../../../contract/intakes/rules.ts';
import { fromJson, toJson } from '../../../platform/database/codec.ts';
import type { IntakeRow } from '../../../platform/database/tables/intakes.ts';
import { newId } from '../../../platform/ids.ts';

const MAX_RETIRED_FIELDS = 200;

type KnownField = Pick<UploadField, 'id' | 'key' | 'label'>;

/** Keys name folders, and some file systems see no case. */
function folded(key: string | undefined): string | undefined {
  return key?.toLowerCase();
}

export function takeFreeKey(label: string, taken: Set<string | undefined>, fallback?: string): string {
  const stem = keyFromLabel(label, fallback);
  let key = stem;
  for (let number = 2; taken.has(key); number++) key = `${stem}-${number}`;
  taken.add(key);
  return key;
}

/** Makes each key again from its label, but for those that a caller chose. Only for an intake without files. */
export function withNewKeys(intake: IntakeRow): IntakeRow {
  const chosen = fromJson(intake.chosen_keys);
  const taken = new Set(chosen.map(folded));
  const fields = fromJson(intake.upload_fields).map((field) =>
    chosen.includes(field.key) ? field : { ...field, key: takeFreeKey(field.label, taken) },
  );
  return { ...intake, upload_fields: toJson(fields), retired_fields: toJson([]) };
}

/** Which known field each draft stands for: the one with its id, or else its key, or else its label. */
function matchDrafts(drafts: FieldDraft[], known: KnownField[]): (KnownField | undefined)[] {
  const matches: (KnownField | undefined)[] = [];
  const tests = [
    (draft: FieldDraft, field: KnownField): boolean => draft.id === field.id,
    (draft: FieldDraft, field: KnownField): boolean => folded(draft.key) === folded(field.key),
    (draft: FieldDraft, field: KnownField): boolean => draft.key === undefined && draft.label === field.label,
  ];
  for (const isSame of tests) {
    for (const [at, draft] of drafts.entries()) {
      matches[at] ??= known.find((field) => isSame(draft, field) && !matches.includes(field));
    }
  }
  return matches;
}

function fileCounts(
  { minFiles = 1, maxFiles }: FieldDraft,
  at: number,
): Pick<UploadField, 'minFiles' | 'maxFiles'> {
  if (minFiles <= maxFiles) return { minFiles, maxFiles };
  throw invalid(
    `uploadFields.${at}.minFiles`,
    `The field needs ${minFiles} files, but takes at most ${maxFiles}. Lower the one or raise the other.`,
  );
}

/** The fields that `drafts` describe. A field that was there before, even one since removed, keeps its id and key. */
export function mergeFields(
  drafts: FieldDraft[],
  known: KnownField[],
): { fields: UploadField[]; retired: KnownField[] } {
  const matches = matchDrafts(drafts, known);
  const taken = new Set(known.map(({ key }) => folded(key)));
  for (const [at, { key }] of drafts.entries()) {
    const match = matches[at];
    if (key === undefined || folded(key) === folded(match?.key)) continue;
    const field = `uploadFields.${at}.key`;
    if (match)
      throw invalid(
        field,
        `A field's key never changes: this one is "${match.key}". Add a new field instead.`,
      );
    if (taken.has(folded(key))) throw invalid(field, `Two fields have the key "${key}". Give each its own.`);
    taken.add(folded(key));
  }

  const fields = drafts.map(
    (draft, at): UploadField => ({
      id: matches[at]?.id ?? newId(),
      key: matches[at]?.key ?? draft.key ?? takeFreeKey(draft.label, taken),
      label: draft.label,
      description: draft.description || undefined,
      required: draft.required,
      ...fileCounts(draft, at),
      allowedCategories: [...new Set(draft.allowedCategories)],
    }),
  );
  const retired = known.filter((field) => !matches.includes(field)).slice(0, MAX_RETIRED_FIELDS);
  return { fields, retired: retired.map(({ id, key, label }) => ({ id, key, label })) };
}
