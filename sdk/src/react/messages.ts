/** Every text of the components, and how names, counts and sizes go into one. */
import type { ItemError } from '../queue/types.ts';
import { type RouteRules, typeNamesOf } from '../router/rules.ts';

/** `{name}` stands for a value. The form for each plural category is chosen by `{count}`. */
export type Message = string | (Partial<Record<Intl.LDMLPluralRule, string>> & { other: string });

export const ENGLISH = {
  chooseFile: 'Choose a file',
  chooseFiles: 'Choose files',
  chooseFolder: 'Choose a folder',
  takePhoto: 'Take a photo',
  dropFile: 'Drop a file here, or paste it',
  dropFiles: 'Drop files here, or paste them',
  image: 'images',
  video: 'video',
  audio: 'audio',
  maxSize: 'up to {size}',
  maxFiles: { one: '{count} file at most', other: '{count} files at most' },

  waiting: 'Waiting',
  uploading: '{sent} of {size}',
  paused: 'Paused at {sent}',
  retrying: 'Trying again…',
  offline: 'Waiting for a connection…',
  checking: 'Checking the file…',
  done: 'Uploaded · {size}',
  duplicate: 'Already added',
  interrupted: 'Not finished. Choose it again to carry on.',
  elsewhere: 'In another tab',

  wrongType: 'This kind of file is not accepted. Allowed: {types}.',
  tooLarge: 'This file is over the limit of {size}.',
  tooMany: { one: 'Only {count} file can go here.', other: 'Only {count} files can go here.' },
  empty: 'This file is empty.',
  unreadable: 'This file could not be read.',
  malware: 'The virus scan refused this file.',
  mismatch: 'This file is damaged, or is not what its name says.',
  network: 'The server could not be reached.',
  failed: '{reason}',

  progress: 'Upload of {name}',
  pause: 'Pause {name}',
  resume: 'Resume {name}',
  retry: 'Try {name} again',
  chooseAgain: 'Choose {name} again',
  cancel: 'Cancel {name}',
  remove: 'Remove {name}',
  dismiss: 'Dismiss {name}',

  announceStart: { one: 'Uploading {count} file.', other: 'Uploading {count} files.' },
  announceDone: { one: '{count} file uploaded.', other: '{count} files uploaded.' },
  announceProblem: '{name}: {problem}',
  required: 'Add a file.',
  busy: 'Wait until the files are uploaded.',
  unfinished: 'Some files were not uploaded. Try them again, or remove them.',
} satisfies Record<string, Message>;

export type MessageKey = keyof typeof ENGLISH;

export type Messages = Partial<Record<MessageKey, Message>> & {
  /** Texts in place of the server's, by the code of the error. */
  errors?: Record<string, string>;
};

const MESSAGE_OF_CODE: Record<string, MessageKey> = {
  type: 'wrongType',
  size: 'tooLarge',
  count: 'tooMany',
  empty: 'empty',
  malware: 'malware',
  content_mismatch: 'mismatch',
  UNREADABLE_FILE: 'unreadable',
  NETWORK_ERROR: 'network',
};

const UNITS = ['byte', 'kilobyte', 'megabyte', 'gigabyte', 'terabyte'];

export class Wording {
  readonly #numbers = new Map<string, Intl.NumberFormat>();

  constructor(
    readonly messages: Messages = {},
    readonly locale = 'en',
  ) {}

  say(key: MessageKey, values: { count?: number } & Record<string, string | number> = {}): string {
    const given = this.messages[key];
    const message: Message = given ?? ENGLISH[key];
    const text =
      typeof message === 'string'
        ? message
        : (message[new Intl.PluralRules(given ? this.locale : 'en').select(values.count ?? 0)] ??
          message.other);
    return text.replace(
      /\{(\w+)\}/g,
      (whole, name: string) => values[name]?.toLocaleString(this.locale) ?? whole,
    );
  }

  /** In powers of 1,024, as Stowage's limits are. */
  size(bytes: number): string {
    let [value, power] = [bytes, 0];
    for (; value >= 1023.5 && power < UNITS.length - 1; power++) value /= 1024;
    const unit = UNITS[power] as string;
    // Making a format is slow, and a list may have thousands of sizes.
    const format =
      this.#numbers.get(unit) ??
      new Intl.NumberFormat(this.locale, {
        style: 'unit',
        unit,
        unitDisplay: power === 0 ? 'long' : 'short',
        maximumFractionDigits: power < 2 ? 0 : 1,
      });
    this.#numbers.set(unit, format);
    return format.format(value);
  }

  types(rules: RouteRules): string {
    const names = typeNamesOf(rules).map((name) =>
      name === 'image' || name === 'video' || name === 'audio' ? this.say(name) : name,
    );
    return new Intl.ListFormat(this.locale, { style: 'narrow' }).format(names);
  }

  /** What a route takes, in one line. */
  hint(rules: RouteRules): string {
    const { maxSize, maxFiles = 1 } = rules;
    const size = maxSize && this.say('maxSize', { size: this.size(maxSize) });
    const count = maxFiles > 1 && this.say('maxFiles', { count: maxFiles });
    return [this.types(rules), size, count].filter(Boolean).join(' · ');
  }

  problem({ code, message }: ItemError, rules: RouteRules = { canRemove: false }): string {
    return (
      this.messages.errors?.[code] ??
      this.say(MESSAGE_OF_CODE[code] ?? 'failed', {
        reason: message,
        types: this.types(rules),
        size: this.size(rules.maxSize ?? 0),
        count: rules.maxFiles ?? 0,
      })
    );
  }
}

/** A page's `lang` can be anything, such as `en_US`, and Intl throws on what is not a language tag. */
export function usableLocale(tag: string | undefined): string | undefined {
  try {
    return Intl.getCanonicalLocales(tag?.replaceAll('_', '-'))[0];
  } catch {
    return undefined;
  }
}
