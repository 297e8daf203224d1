import { type Format, hasAt, startsWith, type Test } from '../format.ts';
import { isByteText, startsWithWord } from '../text-encodings.ts';

const hasFontVersion = startsWith('\0\x01\0\0', 'OTTO', 'true', 'typ1');

/** TrueType and OpenType share a container, and either is found under both extensions. */
export const sfnt: Format = {
  name: 'a TrueType or OpenType font',
  usual: 'ttf',
  matches: (sample) => {
    const { head } = sample;
    if (hasAt(head, 0, 'ttcf\0')) return true;
    // A count of tables below 256, and the first table's name.
    return (
      hasFontVersion(sample) &&
      head[4] === 0 &&
      head[5] !== 0 &&
      /^[ -~]{4}$/.test(head.toString('latin1', 12, 16))
    );
  },
};

export const woff: Format = { name: 'a WOFF font', usual: 'woff', matches: startsWithWord('wOFF') };
export const woff2: Format = { name: 'a WOFF2 font', usual: 'woff2', matches: startsWithWord('wOF2') };

export const photoshop: Format = {
  name: 'a Photoshop document',
  usual: 'psd',
  matches: startsWith('8BPS\0\x01', '8BPS\0\x02'),
};

export const postScript: Format = {
  name: 'a PostScript drawing',
  usual: 'ai',
  matches: startsWith('%!PS', '%!\n', '%!\r', '\x04%!PS', '\xc5\xd0\xd3\xc6'),
};

/** Figma's bare form, and the drawings of xfig and MATLAB, which share its extension. */
const isBareFigma = startsWithWord('fig-');
const isOtherFigure = startsWith('#FIG ', 'MATLAB 5.0 MAT-file', 'MATLAB 7.3 MAT-file');

export const figure: Format = {
  name: 'a Figma, xfig or MATLAB figure',
  usual: 'fig',
  matches: (sample) => isBareFigma(sample) || isOtherFigure(sample),
};

export const glb: Format = {
  name: 'a binary glTF model',
  usual: 'glb',
  matches: startsWith('glTF\x01\0\0\0', 'glTF\x02\0\0\0'),
};

function isTextWith(opening: RegExp): Test {
  return (sample) => opening.test(sample.head.toString('latin1', 0, 4096)) && isByteText(sample);
}

const isAsciiFbx = isTextWith(/^(?:\xef\xbb\xbf)?\s*; ?FBX \d|^[ \t]{0,8}FBXHeaderExtension:/m);

export const fbx: Format = {
  name: 'an FBX model',
  usual: 'fbx',
  matches: (sample) => hasAt(sample.head, 0, 'Kaydara FBX Binary') || isAsciiFbx(sample),
};

const STL_HEADER = 84;
const STL_TRIANGLE = 50;
const isAsciiStl = isTextWith(/^(?:\xef\xbb\xbf)?\s*solid[\s\S]*(?:facet|endsolid)/i);

/** Whether the first triangles have what real ones do: a normal of length 1 or 0, and corners. */
function hasTriangles(head: Buffer): boolean {
  const end = Math.min(head.length, STL_HEADER + 16 * STL_TRIANGLE);
  let hasCorner = false;
  for (let at = STL_HEADER; at + STL_TRIANGLE <= end; at += STL_TRIANGLE) {
    const numbers = Array.from({ length: 12 }, (_, index) => Math.abs(head.readFloatLE(at + 4 * index)));
    const normal = Math.hypot(...numbers.slice(0, 3));
    if (!(normal === 0 || Math.abs(normal - 1) < 0.01) || !numbers.every((value) => value < 1e9))
      return false;
    hasCorner ||= numbers.slice(3).some((value) => value > 1e-9);
  }
  return hasCorner;
}

/** Binary STL has no signature: its header is free text, and then a count that gives the file's size. */
export const stl: Format = {
  name: 'an STL model',
  usual: 'stl',
  matches: (sample) =>
    (sample.size >= STL_HEADER && sample.size === STL_HEADER + STL_TRIANGLE * sample.head.readUInt32LE(80)) ||
    isAsciiStl(sample),
  // Some exporters leave the count unset, or add bytes after the last triangle.
  resembles: ({ head, size }) =>
    hasTriangles(head) &&
    ((size - STL_HEADER) % STL_TRIANGLE === 0 ||
      Math.abs(size - STL_HEADER - STL_TRIANGLE * head.readUInt32LE(80)) <= 1024),
};
