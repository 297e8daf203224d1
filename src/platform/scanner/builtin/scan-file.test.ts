import { existsSync, readdirSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import * as make from '../../../../test/fixtures/index.ts';
import { scanFolder } from '../../../../test/fixtures/scan-folder.ts';
import { numberedText, sha256 } from '../../../../test/support/values.ts';
import { type Extension, FILE_TYPES } from '../../../contract/file-types.ts';
import { Blocklist } from './blocklist.ts';
import { CHUNK_BYTES } from './byte-source.ts';
import { limitsFor, ScanBudget, type UnpackLimits } from './scan-budget.ts';
import { scanEnds, scanFile } from './scan-file.ts';

const { bytes, eicar, gzip, noise, tar, zip, zip64 } = make;
const { target } = scanFolder();
const BLOCKED = noise(700, 'blocked');
const LARGE_BLOCKED = noise(700_000, 'blocked');
const blocklist = Blocklist.of([BLOCKED, LARGE_BLOCKED, ''].map(sha256));

/** The reason, or "clean" followed by any gaps. */
async function scan(content: Buffer, extension: Extension = 'zip', limits: Partial<UnpackLimits> = {}) {
  const budget = new ScanBudget({ ...limitsFor(content.length), ...limits }, async () => {});
  const verdict = await scanFile(target(content, extension), { blocklist, budget });
  return verdict.outcome === 'clean' ? ['clean', ...(verdict.gaps ?? [])].join(' ') : verdict.reason;
}

const among = (content: Buffer) => ({ before: noise(900), empty: '', 'in/side': content, after: 'text' });

const WRAPPERS: Record<string, (content: Buffer) => Buffer> = {
  zip: (content) => zip(among(content)),
  'stored zip': (content) => zip(among(content), { stored: true }),
  'streamed zip': (content) => zip(among(content), { streamed: true }),
  zip64: (content) => zip64(among(content)),
  'zip with a misleading comment': (content) =>
    zip(among(content), { comment: `PK\x05\x06${'\0'.repeat(18)}` }),
  'zip with trailing bytes': (content) => bytes(zip(among(content)), noise(300)),
  gzip: (content) => gzip(content, 'name'),
  'gzip in members': (content) => bytes(gzip(content.subarray(0, 30)), gzip(''), gzip(content.subarray(30))),
  'gzip with a wrong checksum and junk': (content) => bytes(gzip(content).subarray(0, -8), noise(50)),
  tar: (content) => tar(among(content)),
  'v7 tar': (content) => tar(among(content), 'v7'),
  'pax tar': (content) => tar(among(content), 'pax'),
  'joined GNU tars': (content) => bytes(tar({ a: 'b' }), tar(among(content), 'gnu')),
};

describe('EICAR and the blocklist', () => {
  it('are found in any nesting of archives, and nothing else is', async () => {
    const layers = fc.array(fc.constantFrom(...Object.keys(WRAPPERS)), { maxLength: 5 });
    const payload = fc.constantFrom<[Buffer, RegExp]>(
      [eicar(), /EICAR/],
      [BLOCKED, /blocklist/],
      [noise(700), /^clean$/],
    );
    const property = fc.asyncProperty(layers, payload, async (names, [content, verdict]) => {
      const found = await scan(
        names.reduce((inner, name) => WRAPPERS[name](inner), content),
        'txt',
      );
      expect(names.some((name) => name.includes('junk')) ? found.replace(/ damaged$/, '') : found).toMatch(
        verdict,
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });

  it.each(Object.entries(WRAPPERS))(
    'are found in a large %s, alone and inside another archive',
    async (_, wrap) => {
      expect(await scan(wrap(LARGE_BLOCKED))).toMatch(/blocklist/);
      expect(await scan(gzip(wrap(LARGE_BLOCKED)))).toMatch(/blocklist/);
    },
  );

  it('are found across the border of two chunks', async () => {
    for (const before of [0, 1, 34, 67, 68]) {
      expect(await scan(bytes(make.zeros(CHUNK_BYTES - before), eicar()))).toMatch(/EICAR/);
    }
  });

  it('are found in a gzip member that begins anywhere near a border', async () => {
    const overhead = gzip(noise(CHUNK_BYTES - 200)).length - (CHUNK_BYTES - 200);
    for (let shift = -24; shift <= 12; shift++) {
      expect(await scan(bytes(gzip(noise(CHUNK_BYTES - overhead + shift)), gzip(eicar(), 'name')))).toMatch(
        /EICAR/,
      );
    }
  });

  it.each([zip, zip64])('are found in a ZIP that follows a picture', async (pack) => {
    expect(await scan(bytes(make.png(), pack({ a: BLOCKED })), 'png')).toMatch(/blocklist/);
  });

  it('are reported with a name that is safe to print', async () => {
    expect(await scan(zip({ [`${'x'.repeat(500)}\x1b[2J\0\u202e.txt`]: BLOCKED }))).toMatch(
      /^"…x{80,99}\ufffd\[2J\ufffd\ufffd\.txt"/,
    );
  });
});

describe('macros', () => {
  it.each([
    ['docx', make.macroDocument('docx')],
    ['xlsx', make.macroDocument('xlsx', 'VBAPROJECT.BIN')],
    ['pptx', make.macroDocument('pptx', 'renamed.dat')],
    ['docx', make.compoundFile('_VBA_PROJECT')],
    ['zip', zip({ 'a.DOCX': make.macroDocument('docx') })],
  ] as const)('are refused in a .%s', async (extension, content) => {
    expect(await scan(content, extension)).toMatch(/VBA macros/);
  });

  it.each([
    [
      'xlsx',
      make.officeDocument('xlsx', { 'xl/printerSettings/a.bin': noise(99), 'xl/a.xml': 'vbaProject.bin' }),
    ],
    ['docx', make.officeDocument('docx', { 'word/embeddings/a.bin': make.compoundFile('Workbook') })],
    ['doc', make.compoundFile('_VBA_PROJECT')],
    ['zip', zip({ 'a.docm': make.macroDocument('docx') })],
  ] as const)('are not seen where there are none, or they are declared: .%s', async (extension, content) => {
    expect(await scan(content, extension)).toBe('clean');
  });
});

describe('double extensions', () => {
  const long = `${'folder/'.repeat(20)}a.pdf.exe`;
  it.each(['a.pdf.exe', 'b/A.JPG.SCR', 'a.docx    .exe', 'a.pdf.exe. ', 'a.txt.vbs', 'a.pdf.com', long])(
    'refuses %s',
    async (name) => {
      const files = { [name]: make.programs.pe };
      for (const archive of [
        zip(files),
        tar(files, 'gnu'),
        gzip(tar(files, 'pax')),
        gzip(make.programs.pe, name),
      ]) {
        expect(await scan(archive)).toMatch(/double extension/);
      }
    },
  );

  it('passes programs that do not hide, and ordinary dotted names', async () => {
    const honest = ['setup.exe', 'tool-1.2.exe', 'app.x64.exe', 'System.Xml.dll', 'a.pdf/run.exe'];
    const dotted = ['jquery.csv.js', 'www.pdf.com', 'a.exe.pdf', 'a.pdf.exe.txt'];
    const files = [
      ...honest.map((name) => [name, make.programs.pe]),
      ...dotted.map((name) => [name, 'text']),
    ];
    expect(await scan(zip(Object.fromEntries(files)))).toBe('clean');
  });
});

describe('bounds', () => {
  it('passes what lies deeper, later or further than they allow, and says so', async () => {
    expect(await scan(make.nestedZip(BLOCKED, 8))).toMatch(/blocklist/);
    expect(await scan(make.nestedZip(BLOCKED, 9))).toBe('clean depth');
    const files = { a: make.zeros(1e6), b: BLOCKED };
    for (const archive of [zip(files), gzip(tar(files))]) {
      expect(await scan(archive, 'zip', { entries: 2, bytes: 2e6 })).toMatch(/blocklist/);
      expect(await scan(archive, 'zip', { entries: 1 })).toBe('clean entries');
      expect(await scan(archive, 'zip', { bytes: 5e5 })).toBe('clean bytes');
    }
  });

  it.each(Object.entries(make.bombs))(
    'stops on the %s bomb, and still reads the upload to its end',
    async (_, bomb) => {
      const spend = vi.spyOn(ScanBudget.prototype, 'spend');
      const content = tar({ bomb: bomb(), filler: make.zeros(CHUNK_BYTES), last: eicar() });
      expect(await scan(content, 'tar', { bytes: 2e7, entries: 2000 })).toMatch(/EICAR/);
      expect(spend.mock.calls.reduce((sum, [spent]) => sum + spent, 0)).toBeLessThan(2.2e7);
      spend.mockRestore();
    },
  );
});

describe('gaps', () => {
  const files = { 'a.txt': numberedText(400_000), 'b.txt': 'text' };
  const overwritten = (content: Buffer, at: number) => Buffer.from(content).fill(0xff, at, at + 40);
  const bzip2 = bytes('BZh91AY&SY', noise(50));

  it.each([
    ['an encrypted entry', 'encrypted', zip(files, { encrypted: true })],
    ['a document with a password', 'encrypted', zip({ 'a.docx': make.compoundFile('EncryptedPackage') })],
    ['Deflate64', 'compression', zip(files, { method: 9 })],
    ['bzip2 in a ZIP', 'compression', zip(files, { method: 12 })],
    ['bzip2', 'compression', bzip2],
    ['bzip2 in several streams', 'compression format', bytes(bzip2, bzip2)],
    ['XZ', 'compression', make.fixtureFor('xz')],
    ['LZMA in a ZIP', 'format', zip(files, { method: 14 })],
    ['RAR', 'format', make.fixtureFor('rar')],
    ['7-Zip', 'format', make.fixtureFor('7z')],
    ['a disc image', 'format', make.fixtureFor('iso')],
    ["Apple's disk image", 'format', zip({ 'a.dmg': make.fixtureFor('dmg') })],
    ['Zstandard', 'format', bytes('\x28\xb5\x2f\xfd', noise(50))],
    ['a ZIP without its end', 'damaged', zip(files).subarray(0, -30)],
    ['a ZIP with a broken entry', 'damaged', overwritten(zip(files), 35)],
    ['a ZIP with a broken directory', 'damaged', overwritten(zip(files), zip(files).length - 73)],
    ['a gzip cut short', 'damaged', gzip(files['a.txt']).subarray(0, 2000)],
    ['a broken gzip', 'damaged', overwritten(gzip(files['a.txt']), 10)],
    ['a gzip with something after it', 'damaged', bytes(gzip('text'), make.zeros(CHUNK_BYTES), zip(files))],
    ['a tar cut short', 'damaged', tar(files).subarray(0, 2000)],
    ['a tar with a broken header', 'damaged', overwritten(tar({ a: 'b', ...files }), 1024)],
  ])('are noted for %s, alone and inside other archives', async (_, gaps, content) => {
    for (const wrapped of [content, zip({ content }), gzip(tar({ content }))])
      expect(await scan(wrapped, 'txt')).toBe(`clean ${gaps}`);
  });

  it('are not noted for ordinary files', async () => {
    for (const extension of (Object.keys(FILE_TYPES) as Extension[]).filter(
      (each) => !/^(rar|7z|bz2|xz|iso|dmg)$/.test(each),
    ))
      expect(await scan(make.fixtureFor(extension), extension), extension).toBe('clean');
    const fromAMac = zip({
      'a.zip': zip(files),
      '__MACOSX/._a.zip': noise(200),
      '__MACOSX/._a.dmg': noise(200),
    });
    expect(await scan(fromAMac)).toBe('clean');
    expect(await scan(zip({}))).toBe('clean');
    expect(await scan(bytes(gzip(tar(files)), make.zeros(2 * CHUNK_BYTES)), 'tgz')).toBe('clean');
    // An old document keeps its theme as a ZIP, in sectors that need not follow each other.
    expect(await scan(bytes(make.fixtureFor('doc'), overwritten(zip(files), 0)), 'doc')).toBe('clean');
  });
});

it('gives a verdict on any damaged archive, and leaves no file open', async () => {
  const openFiles = () => (existsSync('/proc/self/fd') ? readdirSync('/proc/self/fd').length : 0);
  const before = openFiles();
  const inner = [
    noise(40),
    zip64({ a: 'b' }),
    tar({ a: 'b' }, 'pax'),
    zip({ a: noise(300_000), b: eicar() }),
  ];
  const archives = Object.values(WRAPPERS).flatMap((wrap) => inner.map(wrap));
  const property = fc.asyncProperty(make.damaged(archives), fc.boolean(), async (content, isNested) => {
    expect(await scan(isNested ? tar({ content }) : content)).toMatch(/^clean|EICAR|blocklist/);
  });
  await fc.assert(property, { seed: 1, numRuns: 1500 });
  expect(openFiles()).toBeLessThanOrEqual(before);
});

describe('a scan of the ends alone', () => {
  const scanning = (size: number) => ({ blocklist, budget: new ScanBudget(limitsFor(size), async () => {}) });
  const both = async (content: Buffer, headBytes: number, tailBytes: number) => {
    const whole = { ...target(content, 'mp4'), lacksSignature: !content.includes(eicar()) };
    const ends = {
      head: content.subarray(0, headBytes),
      tail: content.subarray(Math.max(0, content.length - tailBytes)),
    };
    return [
      await scanEnds({ ...whole, ends }, scanning(content.length)),
      await scanFile(whole, scanning(content.length)),
    ];
  };

  it('clears a large file that is no archive', async () => {
    expect(await both(noise(2_000_000), CHUNK_BYTES, 128 * 1024)).toEqual([
      { outcome: 'clean' },
      { outcome: 'clean' },
    ]);
  });

  it('gives no verdict on a ZIP that follows a picture and reaches into the middle', async () => {
    const content = bytes(noise(400_000), zip({ a: zip({ b: eicar() }), padding: noise(400_000, 1) }));
    expect(await both(content, CHUNK_BYTES, 128 * 1024)).toEqual([
      undefined,
      expect.objectContaining({ outcome: 'malware' }),
    ]);
  });

  it('gives the verdict of the whole file, or none', async () => {
    const padding = fc.constantFrom(0, 100, 100_000, 300_000).map((size) => noise(size));
    const wrapper = fc.constantFrom(...Object.values(WRAPPERS), (content: Buffer) => content);
    const inner = fc.constantFrom(eicar(), BLOCKED, noise(50));
    const content = fc
      .tuple(padding, wrapper, inner, padding, padding)
      .map(([before, wrap, core, within, after]) => bytes(before, wrap(bytes(core, within)), after));
    const length = fc.constantFrom(0, 70_000, CHUNK_BYTES, 2_000_000);
    const property = fc.asyncProperty(content, length, length, async (file, headBytes, tailBytes) => {
      const [ofEnds, ofWhole] = await both(file, headBytes, tailBytes);
      expect(headBytes >= file.length ? [ofWhole] : [ofWhole, undefined]).toContainEqual(ofEnds);
    });
    await fc.assert(property, { seed: 19, numRuns: 60 });
  });
});
