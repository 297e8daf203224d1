import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parsePath } from '../../../contract/file-names.ts';
import { remoteName } from './remote-names.ts';

const at = (path: string) => new URL(`https://files.invalid/${path}`);

it.each([
  ['Report.pdf', 'a.png', 'b.png', 'Report.pdf'],
  ['../../etc/x.txt', 'a.png', 'b.png', 'x.txt'],
  ['..', 'a.png', 'b.png', 'a.png'],
  [undefined, 'blobs/3f9a', 'photos/caf%C3%A9%20menu.png?x=y.pdf', 'café menu.png'],
  [undefined, '100%.txt;jsessionid=secret', '', '100%.txt'],
  [undefined, 'avatars/7/', 'me', '7'],
  [undefined, '', '', 'download'],
  [`${'x'.repeat(400)}.pdf`, '', '', `${'x'.repeat(251)}.pdf`],
])('%s at /%s, reached from /%s', (offered, last, first, name) => {
  expect(remoteName(offered, at(last), at(first), {})).toBe(name);
});

it('gives one storable name, whatever a server sends', () => {
  const text = fc.string({
    unit: fc.constantFrom(...'a./\\ %2F\0\n\u202e😀;='),
    maxLength: 400,
    size: 'max',
  });
  fc.assert(
    fc.property(fc.option(text, { nil: undefined }), text, (offered, path) => {
      const name = remoteName(offered, at(path), at(''), {});
      expect(parsePath(name, 'filename')).toEqual([name]);
    }),
    { seed: 1 },
  );
});
