export type FileCategory = 'image' | 'document' | 'video' | 'audio' | 'archive' | 'code' | 'other';

export interface FileType {
  readonly mime: string;
  readonly category: FileCategory;
  /** Other types that real browsers and operating systems declare for this extension. */
  readonly aliases: readonly string[];
}

export const GENERIC_TYPE = 'application/octet-stream';
/** Servers use these to force a download, and clients pass them on. They say as little as the generic type. */
const LIKE_GENERIC = /^(?:application\/(?:(?:x-)?(?:force-)?download|binary|unknown)|binary\/octet-stream)$/;

function type(category: FileCategory, mime: string, aliases = ''): FileType {
  return { mime, category, aliases: aliases.split(' ').filter(Boolean) };
}

/** A type that some clients do not know, and so declare as the generic one. */
function rare(category: FileCategory, mime: string, aliases = ''): FileType {
  return type(category, mime, `${aliases} ${GENERIC_TYPE}`);
}

// biome-ignore format: a table reads best at one row a line
export const FILE_TYPES = {
  jpg: type('image', 'image/jpeg', 'image/pjpeg image/jpg'),
  jpeg: type('image', 'image/jpeg', 'image/pjpeg image/jpg'),
  png: type('image', 'image/png', 'image/apng image/x-png image/vnd.mozilla.apng'),
  webp: type('image', 'image/webp'),
  gif: type('image', 'image/gif'),
  svg: type('image', 'image/svg+xml', 'image/svg'),
  avif: rare('image', 'image/avif', 'image/avif-sequence'),
  heic: rare('image', 'image/heic', 'image/heic-sequence image/heif image/heif-sequence image/hevc'),
  heif: rare('image', 'image/heif', 'image/heic image/heic-sequence image/heif-sequence'),
  bmp: rare('image', 'image/bmp', 'image/x-ms-bmp image/x-bmp application/bmp application/x-bmp application/x-win-bitmap image/ms-bmp image/x-bitmap image/x-win-bitmap image/x-windows-bmp'),
  ico: rare('image', 'image/vnd.microsoft.icon', 'image/x-icon image/x-ico application/ico image/ico image/icon text/ico'),
  pdf: type('document', 'application/pdf', 'application/x-pdf application/acrobat application/nappdf image/pdf'),
  doc: rare('document', 'application/msword', 'application/vnd.ms-word application/x-msword application/wps-office.doc'),
  docx: rare('document', 'application/vnd.openxmlformats-officedocument.wordprocessingml.document', 'application/wps-office.docx'),
  xls: rare('document', 'application/vnd.ms-excel', 'application/msexcel application/x-msexcel application/excel application/x-dos_ms_excel application/x-excel application/x-ms-excel application/x-xls application/xls application/wps-office.xls'),
  xlsx: rare('document', 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet', 'application/wps-office.xlsx'),
  ppt: rare('document', 'application/vnd.ms-powerpoint', 'application/mspowerpoint application/powerpoint application/x-mspowerpoint application/wps-office.ppt'),
  pptx: rare('document', 'application/vnd.openxmlformats-officedocument.presentationml.presentation', 'application/wps-office.pptx'),
  rtf: rare('document', 'application/rtf', 'text/rtf application/msword'),
  odt: rare('document', 'application/vnd.oasis.opendocument.text', 'application/x-vnd.oasis.opendocument.text'),
  ods: rare('document', 'application/vnd.oasis.opendocument.spreadsheet', 'application/x-vnd.oasis.opendocument.spreadsheet'),
  odp: rare('document', 'application/vnd.oasis.opendocument.presentation', 'application/x-vnd.oasis.opendocument.presentation'),
  epub: rare('document', 'application/epub+zip'),
  txt: type('document', 'text/plain'),
  md: rare('document', 'text/markdown', 'text/x-markdown text/plain text/x-web-markdown'),
  markdown: rare('document', 'text/markdown', 'text/x-markdown text/x-web-markdown text/plain'),
  csv: rare('document', 'text/csv', 'text/comma-separated-values application/vnd.ms-excel text/plain text/x-comma-separated-values text/x-csv application/csv application/excel application/vnd.msexcel application/x-csv'),
  tsv: rare('document', 'text/tab-separated-values', 'text/plain'),
  json: rare('code', 'application/json', 'application/schema+json text/json text/plain'),
  xml: rare('code', 'application/xml', 'text/xml application/x-xml text/plain'),
  yaml: rare('code', 'application/yaml', 'text/yaml application/x-yaml text/x-yaml application/x-yml text/vnd.yaml text/x-yml text/plain'),
  yml: rare('code', 'application/yaml', 'text/yaml application/x-yaml text/x-yaml application/x-yml text/vnd.yaml text/x-yml text/plain'),
  parquet: rare('code', 'application/vnd.apache.parquet', 'application/x-parquet'),
  sql: rare('code', 'application/sql', 'text/x-sql application/x-sql text/plain'),
  log: rare('code', 'text/plain', 'text/x-log'),
  env: rare('code', 'text/plain'),
  mp4: type('video', 'video/mp4', 'application/mp4 video/mp4v-es video/x-m4v audio/mp4'),
  m4v: rare('video', 'video/x-m4v', 'video/mp4 video/m4v video/mp4v-es'),
  webm: rare('video', 'video/webm', 'audio/webm'),
  mov: rare('video', 'video/quicktime'),
  avi: rare('video', 'video/x-msvideo', 'video/avi video/msvideo application/x-troff-msvideo video/divx video/vnd.avi video/vnd.divx video/x-avi'),
  mkv: rare('video', 'video/x-matroska', 'video/matroska'),
  ogv: rare('video', 'video/ogg', 'video/x-ogg'),
  mpeg: rare('video', 'video/mpeg', 'video/mp2p video/mpeg-system video/x-mpeg video/x-mpeg-system video/x-mpeg2'),
  mpg: rare('video', 'video/mpeg', 'video/mpeg-system video/x-mpeg video/x-mpeg-system video/x-mpeg2'),
  ts: rare('video', 'video/mp2t', 'text/vnd.trolltech.linguist video/vnd.dlna.mpeg-tts application/x-linguist text/vnd.qt.linguist video/mp2ts video/x-m2ts'),
  '3gp': rare('video', 'video/3gpp', 'audio/3gpp video/3gp'),
  mp3: type('audio', 'audio/mpeg', 'audio/mp3 audio/x-mpeg audio/x-mp3 audio/mpeg3 audio/mpg audio/x-mpg'),
  m4a: rare('audio', 'audio/mp4', 'audio/x-m4a audio/m4a audio/mpeg audio/x-mp4a video/mp4'),
  aac: rare('audio', 'audio/aac', 'audio/x-aac audio/aac-adts audio/vnd.dlna.adts audio/x-hx-aac-adts'),
  wav: rare('audio', 'audio/wav', 'audio/x-wav audio/vnd.wave audio/wave'),
  flac: rare('audio', 'audio/flac', 'audio/x-flac application/x-flac'),
  ogg: rare('audio', 'audio/ogg', 'audio/vorbis video/ogg application/ogg audio/x-vorbis+ogg application/x-ogg audio/x-flac+ogg audio/x-ogg audio/x-oggflac audio/x-speex+ogg audio/x-vorbis video/x-ogg video/x-theora video/x-theora+ogg'),
  opus: rare('audio', 'audio/ogg', 'audio/opus audio/x-ogg audio/x-opus+ogg'),
  oga: rare('audio', 'audio/ogg', 'audio/vorbis audio/x-vorbis+ogg audio/x-flac+ogg audio/x-ogg audio/x-oggflac audio/x-speex+ogg audio/x-vorbis'),
  weba: rare('audio', 'audio/webm'),
  mid: rare('audio', 'audio/midi', 'audio/mid audio/sp-midi audio/x-midi'),
  midi: rare('audio', 'audio/midi', 'audio/mid audio/x-midi'),
  aiff: rare('audio', 'audio/x-aiff', 'audio/aiff'),
  aif: rare('audio', 'audio/x-aiff', 'audio/aiff'),
  zip: rare('archive', 'application/zip', 'application/x-zip-compressed application/x-zip application/s-compressed multipart/x-zip'),
  zipx: rare('archive', 'application/zip', 'application/x-zip-compressed application/x-zip'),
  rar: rare('archive', 'application/vnd.rar', 'application/x-rar-compressed application/x-rar application/rar application/x-compressed'),
  '7z': rare('archive', 'application/x-7z-compressed', 'application/x-compressed'),
  tar: rare('archive', 'application/x-tar', 'application/x-gtar'),
  gz: rare('archive', 'application/gzip', 'application/x-gzip application/gzip-compressed application/gzipped application/x-compressed-tar application/x-gunzip application/x-gzip-compressed application/x-tar'),
  tgz: rare('archive', 'application/gzip', 'application/x-gzip application/x-gzip-compressed application/x-tar application/gzip-compressed application/gzipped application/x-compressed application/x-compressed-tar application/x-gtar-compressed application/x-gunzip'),
  bz2: rare('archive', 'application/x-bzip2', 'application/x-bzip application/x-bzip-compressed-tar application/bzip2 application/x-bzip2-compressed-tar application/x-tar'),
  xz: rare('archive', 'application/x-xz', 'application/x-tar application/x-xz-compressed-tar'),
  iso: rare('archive', 'application/x-iso9660-image', 'application/x-cd-image application/vnd.efi.iso'),
  dmg: rare('archive', 'application/x-apple-diskimage'),
  ttf: rare('other', 'font/ttf', 'application/x-font-ttf application/font-sfnt'),
  otf: rare('other', 'font/otf', 'application/vnd.oasis.opendocument.formula-template application/x-font-otf application/font-sfnt application/vnd.ms-opentype'),
  woff: rare('other', 'font/woff', 'application/font-woff'),
  woff2: rare('other', 'font/woff2', 'application/font-woff2'),
  psd: rare('other', 'image/vnd.adobe.photoshop', 'application/photoshop application/x-photoshop image/x-psd image/photoshop image/psd image/x-photoshop'),
  ai: rare('other', 'application/postscript', 'application/illustrator application/pdf application/vnd.adobe.illustrator'),
  sketch: rare('other', 'image/x-sketch', 'application/zip application/x-sketch'),
  fig: rare('other', 'image/x-figma', 'application/x-xfig image/x-xfig application/zip'),
  glb: rare('other', 'model/gltf-binary'),
  gltf: rare('other', 'model/gltf+json'),
  obj: rare('other', 'model/obj', 'application/x-tgif application/prs.wavefront-obj text/plain'),
  fbx: rare('other', 'application/vnd.autodesk.fbx'),
  stl: rare('other', 'model/stl', 'application/vnd.ms-pki.stl model/x.stl-binary model/x.stl-ascii application/sla'),
} satisfies Record<string, FileType>;

export type Extension = keyof typeof FILE_TYPES;

/** Types that we know, and that a project takes only if its `extraExtensions` list them. */
// biome-ignore format: a table reads best at one row a line
export const EXTRA_TYPES = {
  tif: rare('image', 'image/tiff', 'image/tif image/x-tiff'),
  tiff: rare('image', 'image/tiff', 'image/tif image/x-tiff'),
  dng: rare('image', 'image/x-adobe-dng', 'image/dng image/x-dng image/tiff'),
  eml: rare('document', 'message/rfc822', 'application/eml application/x-mimearchive text/plain'),
  msg: rare('document', 'application/vnd.ms-outlook', 'application/x-ole-storage application/x-msg'),
  ics: rare('document', 'text/calendar', 'application/ics text/x-vcalendar text/plain'),
  vcf: rare('document', 'text/vcard', 'text/x-vcard text/directory text/plain'),
  vtt: rare('document', 'text/vtt', 'text/plain'),
  srt: rare('document', 'application/x-subrip', 'application/x-srt text/srt text/plain'),
  html: rare('code', 'text/html', 'application/xhtml+xml text/plain'),
  pages: rare('document', 'application/vnd.apple.pages', 'application/x-iwork-pages-sffpages application/zip'),
  numbers: rare('document', 'application/vnd.apple.numbers', 'application/x-iwork-numbers-sffnumbers application/zip'),
  key: rare('document', 'application/vnd.apple.keynote', 'application/x-iwork-keynote-sffkey application/zip'),
  amr: rare('audio', 'audio/amr', 'audio/amr-wb audio/x-amr audio/3gpp'),
  caf: rare('audio', 'audio/x-caf', 'audio/caf'),
} satisfies Record<string, FileType>;

export type KnownExtension = Extension | keyof typeof EXTRA_TYPES;

const KNOWN_TYPES: Record<KnownExtension, FileType> = { ...FILE_TYPES, ...EXTRA_TYPES };
const UNKNOWN_TYPE = type('other', GENERIC_TYPE);

/** Whether every project takes it. */
export function isSupported(extension: string): extension is Extension {
  return Object.hasOwn(FILE_TYPES, extension);
}

export function isKnown(extension: string): extension is KnownExtension {
  return Object.hasOwn(KNOWN_TYPES, extension);
}

export function fileTypeOf(extension: string): FileType {
  return isKnown(extension) ? KNOWN_TYPES[extension] : UNKNOWN_TYPE;
}

/** What follows the last dot of a file's own name, in lower case. `.env` alone counts. Empty if there is no dot. */
export function lastExtension(name: string): string {
  const dot = name.lastIndexOf('.');
  return dot < 0 ? '' : name.slice(dot + 1).toLowerCase();
}

/** The supported extension of a name. */
export function extensionOf(name: string): Extension | undefined {
  const extension = lastExtension(name);
  return isSupported(extension) ? extension : undefined;
}

export function isGenericType(contentType: string): boolean {
  const bare = bareMediaType(contentType);
  return bare === GENERIC_TYPE || LIKE_GENERIC.test(bare);
}

/** The extensions that a media type stands for, the most usual first. */
export function extensionsOfType(contentType: string): string[] {
  if (isGenericType(contentType)) return [];
  const bare = bareMediaType(contentType);
  const types = Object.entries(KNOWN_TYPES);
  const canonical = types.filter(([, { mime }]) => mime === bare);
  return (canonical.length > 0 ? canonical : types.filter(([, { aliases }]) => aliases.includes(bare))).map(
    ([extension]) => extension,
  );
}

/** A media type without its case or parameters. */
export function bareMediaType(contentType: string): string {
  return (contentType.split(';', 1)[0] ?? '').trim().toLowerCase();
}
