import fc from 'fast-check';
import { expect, it } from 'vitest';
import { type FileRow, holdsSlot, isReplaceable } from './file-rows.ts';
import { withPicked } from './picked-files.ts';

const name = fc.constantFrom('image.jpg', 'a.pdf', 'a.exe');
const size = fc.constantFrom(0, 1, 2, 9);
const state = fc.constantFrom('done', 'uploading', 'paused', 'interrupted', 'rejected');

it('accounts for every picked file, drops no good one, and never overfills a field', () => {
  const held = fc.array(fc.record({ name, size, state }), { maxLength: 4 });
  const picked = fc.array(fc.record({ name, size }), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(held, picked, fc.nat(2), (before, picks, room) => {
      const maxFiles = Math.max(1, before.length + room);
      const field = { id: 'f', key: 'f', label: 'F', required: true, maxFiles, allowedCategories: [] };
      const rows: FileRow[] = before.map((row, at) => ({
        ...row,
        key: `${at}`,
        fileId: `${at}`,
        fieldId: 'f',
        fieldLabel: 'F',
        loaded: 0,
      }));
      const files = picks.map((pick) => new File([Buffer.alloc(pick.size)], pick.name));
      const after = withPicked(rows, { field, files }, 8);

      const valid = picks.filter((pick) => pick.name !== 'a.exe' && pick.size > 0 && pick.size <= 8);
      const taken = Math.min(valid.length, maxFiles - rows.filter(holdsSlot).length);
      expect(after.filter((row) => row.state === 'queued')).toHaveLength(taken);
      expect(after.filter((row) => row.state === 'refused' && row.message)).toHaveLength(
        picks.length - taken,
      );
      expect(after).toEqual(expect.arrayContaining(rows.filter(holdsSlot)));
      expect(after.filter((row) => holdsSlot(row) || isReplaceable(row)).length).toBeLessThanOrEqual(
        maxFiles,
      );
      // An upload that no row remembers could never be taken back.
      expect(after.flatMap((row) => row.fileId ?? [])).toEqual(rows.map((row) => row.fileId));
    }),
    { seed: 1, numRuns: 300 },
  );
});
