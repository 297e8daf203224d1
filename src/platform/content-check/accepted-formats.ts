import type { KnownExtension } from '../../contract/file-types.ts';
import type { Format } from './format.ts';
import {
  appleDiskImage,
  bzip2,
  gzip,
  opticalDisc,
  rar,
  rawDisk,
  sevenZip,
  tar,
  xz,
  zip,
} from './formats/archives.ts';
import { aac, aiff, amr, coreAudio, flac, midi, mp3, ogg, wav } from './formats/audio.ts';
import { avi, isoImage, isoMovie, matroska, mpegProgram, mpegTransport } from './formats/containers.ts';
import { fbx, figure, glb, photoshop, postScript, sfnt, stl, woff, woff2 } from './formats/design.ts';
import {
  compoundFile,
  earlyExcel,
  earlyWord,
  mysqlDump,
  parquet,
  pdf,
  rtf,
  sqlite,
  text,
} from './formats/documents.ts';
import { bmp, gif, ico, jpeg, png, tiff, webp } from './formats/images.ts';
import { startsWithWord } from './text-encodings.ts';

/** What a file with each extension may be. */
// biome-ignore format: a table reads best with kindred extensions on one line
export const ACCEPTED_FORMATS: Record<KnownExtension, readonly Format[]> = {
  jpg: [jpeg], jpeg: [jpeg], png: [png], webp: [webp], gif: [gif], bmp: [bmp], ico: [ico],
  avif: [isoImage], heic: [isoImage], heif: [isoImage],

  pdf: [pdf],
  // Many systems export HTML, CSV or RTF under the older Office extensions.
  doc: [compoundFile, rtf, earlyWord, text],
  xls: [compoundFile, rtf, earlyExcel, text],
  ppt: [compoundFile],
  // Setting a password wraps the ZIP in a compound file.
  docx: [zip, compoundFile], xlsx: [zip, compoundFile], pptx: [zip, compoundFile],
  odt: [zip], ods: [zip], odp: [zip], epub: [zip],
  rtf: [rtf, text],

  txt: [text], md: [text], markdown: [text], csv: [text], tsv: [text], log: [text], env: [text],
  json: [text], xml: [text], yaml: [text], yml: [text], svg: [text], gltf: [text], obj: [text],
  sql: [mysqlDump, text],
  parquet: [parquet],

  mp4: [isoMovie], m4v: [isoMovie], mov: [isoMovie], '3gp': [isoMovie], m4a: [isoMovie],
  webm: [matroska], mkv: [matroska], weba: [matroska],
  ogv: [ogg], ogg: [ogg], oga: [ogg], opus: [ogg],
  avi: [avi],
  // Television recorders save transport streams as .mpg.
  mpeg: [mpegProgram, mpegTransport], mpg: [mpegProgram, mpegTransport], ts: [mpegTransport],
  mp3: [mp3], aac: [aac], wav: [wav], flac: [flac],
  mid: [midi], midi: [midi], aiff: [aiff], aif: [aiff],

  zip: [zip], zipx: [zip], rar: [rar], '7z': [sevenZip],
  tar: [tar], gz: [gzip], tgz: [gzip], bz2: [bzip2], xz: [xz],
  iso: [opticalDisc, rawDisk], dmg: [appleDiskImage, rawDisk],

  ttf: [sfnt], otf: [sfnt], woff: [woff], woff2: [woff2],
  psd: [photoshop], ai: [pdf, postScript], sketch: [zip, sqlite], fig: [zip, figure],
  glb: [glb], fbx: [fbx], stl: [stl],

  tif: [tiff], tiff: [tiff], dng: [tiff], amr: [amr], caf: [coreAudio],
  msg: [compoundFile], pages: [zip], numbers: [zip], key: [zip],
  eml: [text], ics: [text], vcf: [text], vtt: [text], srt: [text], html: [text],
};

/** Two letters are too little to refuse a file that matches its own format, so this is not in `programKind`. */
const dosProgram: Format = { name: 'a DOS or Windows executable program', matches: startsWithWord('MZ') };

/** Every format but text. A disk image begins with whatever it holds, so those are tried first. */
export const SIGNED_FORMATS: readonly Format[] = [
  ...new Set([appleDiskImage, opticalDisc, tar, ...Object.values(ACCEPTED_FORMATS).flat(), dosProgram]),
].filter((format) => format !== text);
