import { formatBytes, scaleBytes } from '../../byte-sizes.ts';
import type { texts } from './en.ts';

type English = typeof texts;
export type TextKey = keyof English;
type Forms = Partial<Record<Intl.LDMLPluralRule, string>> & { other: string };
/** Any text whose English has a `count` may have forms. */
export type Translation = Record<TextKey, string | Forms>;

type NamesIn<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | NamesIn<Rest> : never;
type Names<Text> = Text extends string ? NamesIn<Text> : 'count' | NamesIn<Text[keyof Text]>;
/** The argument that a text needs, if any. */
export type Values<Key extends TextKey, Value = string | number> = [Names<English[Key]>] extends [never]
  ? []
  : [{ [Name in Names<English[Key]>]: Name extends 'count' ? number : Value }];

const SIZE_UNITS = ['byte', 'kilobyte', 'megabyte', 'gigabyte', 'terabyte', 'petabyte'];
const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** One language's texts, with its way of writing numbers, lists, dates and sizes. */
export class Words {
  readonly language: string;
  readonly direction: 'ltr' | 'rtl';
  readonly #texts: Translation;
  readonly #locale: string;
  /** English lists, and the dates in its mail, are written the British way. */
  readonly #proseLocale: string;

  constructor(language: string, translation: Translation, { locale = language, isRightToLeft = false } = {}) {
    this.language = language;
    this.direction = isRightToLeft ? 'rtl' : 'ltr';
    this.#texts = translation;
    this.#locale = locale;
    this.#proseLocale = language === 'en' ? 'en-GB' : locale;
  }

  readonly t = <Key extends TextKey>(key: Key, ...[values]: Values<Key>): string =>
    this.pieces(key, values).join('');

  /** The text cut at its values. One that is neither text nor a number, such as an element, stays as it is. */
  pieces(key: TextKey, values: Record<string, unknown> = {}): unknown[] {
    const text = this.#texts[key];
    const form =
      typeof text === 'string'
        ? text
        : (text[new Intl.PluralRules(this.#locale).select(Number(values.count))] ?? text.other);
    return form.split(/\{(\w+)\}/).map((piece, at) => {
      if (at % 2 === 0) return piece;
      const value = values[piece];
      if (typeof value === 'number') return this.number(value);
      return typeof value === 'string' ? this.isolate(value) : value;
    });
  }

  /** Keeps what a user wrote from changing the order of the words around it. `t` does this to its values. */
  isolate(text: string): string {
    const plain = text.replace(DIRECTION_CONTROLS, '');
    const isMixed = this.direction === 'rtl' || RIGHT_TO_LEFT.test(plain);
    return isMixed ? plain.replace(/.+/g, '\u2068$&\u2069') : plain;
  }

  number(value: number): string {
    return value.toLocaleString(this.#locale);
  }

  list(items: string[], type: Intl.ListFormatType = 'conjunction'): string {
    return new Intl.ListFormat(this.#proseLocale, { type }).format(items);
  }

  size(bytes: number): string {
    // As in the dashboard, where a kilobyte is "KB".
    if (this.language === 'en') return formatBytes(bytes);
    const { value, power, maximumFractionDigits } = scaleBytes(bytes);
    const size = value.toLocaleString(this.#locale, {
      style: 'unit',
      unit: SIZE_UNITS[power],
      maximumFractionDigits,
    });
    // A line must not break between the number and its unit.
    return size.replaceAll(' ', '\u00a0');
  }

  /** For the page, in the visitor's time zone. */
  moment(moment: string | number): string {
    return new Date(moment).toLocaleString(this.#locale, { dateStyle: 'medium', timeStyle: 'short' });
  }

  /** For mail, whose reader's time zone is not known. */
  momentInUtc(moment: string | number): string {
    const style = { dateStyle: 'long', timeStyle: 'short', timeZone: 'UTC' } as const;
    return `${new Date(moment).toLocaleString(this.#proseLocale, style)} UTC`;
  }

  /** One that is the last minute of a day is given as that day. Without a time zone, it is in the visitor's. */
  deadline(moment: string | number, timeZone?: string): string {
    const date = new Date(moment);
    const day = { year: 'numeric', month: 'long', day: 'numeric', timeZone } as const;
    const time = { hour: 'numeric', minute: '2-digit', timeZoneName: 'short' } as const;
    const endsDay = date.toLocaleTimeString('en-GB', { timeZone }).startsWith('23:59');
    return date.toLocaleString(this.#proseLocale, endsDay ? day : { ...day, ...time });
  }

  /** A day without a time, such as `2026-03-31`. */
  day(day: string | number): string {
    return new Date(day).toLocaleDateString(this.#proseLocale, { dateStyle: 'long', timeZone: 'UTC' });
  }
}
