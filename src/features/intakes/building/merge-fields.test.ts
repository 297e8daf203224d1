import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fieldDraft } from '../../../contract/intakes/intake.ts';
import { mergeFields } from './merge-fields.ts';

const label = fc.oneof(
  fc.constantFrom('ID', 'id', 'Id 2', '护照', '照片', 'Files'),
  fc.stringMatching(/^[a-zé.][a-zé ./-]{0,80}$/),
);
const edit = fc.array(fc.record({ label, keeps: fc.option(fc.nat()) }), { minLength: 1, maxLength: 6 });

test('over any edits, a field keeps its key and no other field ever has it', () => {
  const property = fc.property(fc.array(edit, { maxLength: 8 }), (edits) => {
    const [keyOf, idOf] = [new Map<string, string>(), new Map<string, string>()];
    let known: Parameters<typeof mergeFields>[1] = [];
    for (const wanted of edits) {
      const drafts = wanted.map(({ label, keeps }) =>
        fieldDraft.parse({ label, id: keeps === null ? undefined : known[keeps % known.length]?.id }),
      );
      const { fields, retired } = mergeFields(drafts, known);
      expect(new Set(fields.map(({ id }) => id)).size).toBe(drafts.length);
      for (const { id } of drafts) if (id) expect(fields.map((field) => field.id)).toContain(id);
      for (const { id, key } of fields) {
        expect([keyOf.get(id) ?? key, idOf.get(key) ?? id]).toEqual([key, id]);
        expect(fieldDraft.shape.key.safeParse(key).success).toBe(true);
        keyOf.set(id, key);
        idOf.set(key, id);
      }
      known = [...fields, ...retired];
    }
  });
  fc.assert(property, { seed: 6, numRuns: 200 });
});
