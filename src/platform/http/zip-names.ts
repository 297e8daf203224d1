/** What Windows forbids in a name, with the controls and the marks that reorder text. */
const UNSAFE_CHARACTERS = /[\p{Cc}\p{Cs}\u202d\u202e<>:"|?*]/gu;
const DEVICE_NAME = /^(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|$)/i;
/** File systems allow 255. The rest is room for a number that tells duplicates apart. */
const MAX_NAME_BYTES = 240;
const LONGEST_EXTENSION = 12;

function splitExtension(name: string): [string, string] {
  const dot = name.lastIndexOf('.');
  return dot > 0 && name.length - dot <= LONGEST_EXTENSION
    ? [name.slice(0, dot), name.slice(dot)]
    : [name, ''];
}

function shorten(name: string): string {
  const [stem, extension] = splitExtension(name);
  const room = new Uint8Array(MAX_NAME_BYTES - Buffer.byteLength(extension));
  return stem.slice(0, new TextEncoder().encodeInto(stem, room).read) + extension;
}

/** Windows drops dots and spaces from the end of a name; replacing them also disarms `..`. */
function safeSegment(segment: string): string {
  const name = segment.replace(UNSAFE_CHARACTERS, '_');
  return shorten(DEVICE_NAME.test(name) ? `_${name}` : name).replace(/[. ]$/, '_');
}

/** Gives each entry of one archive a path that unpacks anywhere, inside the target, without replacing another. */
export class ZipNames {
  /** Each path in use, as a file system that ignores case sees it, with the last number that it was given. */
  readonly #taken = new Map<string, number>();
  readonly #folders = new Map<string, string>();

  file(path: string): string {
    const segments = path.split(/[/\\]/).filter(Boolean);
    const name = segments.pop() ?? 'file';
    return this.#claim(this.#folder(segments), name);
  }

  /** Ends in a slash, or is empty for the top of the archive. */
  folder(path: string): string {
    return this.#folder(path.split(/[/\\]/).filter(Boolean));
  }

  #folder(segments: string[]): string {
    let parent = '';
    for (const segment of segments) {
      const key = parent + segment.normalize('NFC');
      parent = this.#folders.get(key) ?? `${this.#claim(parent, segment)}/`;
      this.#folders.set(key, parent);
    }
    return parent;
  }

  #claim(parent: string, wanted: string): string {
    const keyOf = (name: string): string => (parent + name).toLowerCase().normalize('NFC');
    const first = safeSegment(wanted);
    const [stem, extension] = splitExtension(first);
    let number = this.#taken.get(keyOf(first)) ?? 1;
    let name = first;
    while (this.#taken.has(keyOf(name))) name = `${stem} (${++number})${extension}`;
    this.#taken.set(keyOf(name), 1).set(keyOf(first), number);
    return parent + name;
  }
}
