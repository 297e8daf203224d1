import { texts } from './en.ts';
import { type Translation, Words } from './words.ts';

interface LanguageEntry {
  /** In the language itself. */
  name: string;
  isRightToLeft?: boolean;
  /** For `Intl`, where the bare code will not do. */
  locale?: string;
  load(): Promise<{ texts: Translation }>;
}

const english = (): Promise<{ texts: Translation }> => Promise.resolve({ texts });

const ENTRIES = {
  en: { name: 'English', load: english },
  de: { name: 'Deutsch', load: () => import('./de.ts') },
  fr: { name: 'Français', load: english },
  es: { name: 'Español', load: english },
  pt: { name: 'Português', load: english },
  it: { name: 'Italiano', load: english },
  nl: { name: 'Nederlands', load: english },
  // Browsers disagree on its default digits, and codes and file names have Latin ones.
  ar: { name: 'العربية', isRightToLeft: true, locale: 'ar-u-nu-latn', load: english },
} satisfies Record<string, LanguageEntry>;

export type Language = keyof typeof ENTRIES;
export const LANGUAGES = Object.keys(ENTRIES) as [Language, ...Language[]];

export function languageName(language: Language): string {
  return ENTRIES[language].name;
}

/** The first that we have of tags such as `de-CH`, which are in order of preference. */
export function matchLanguage(tags: readonly string[]): Language | undefined {
  const codes = tags.map((tag) => /[a-z]+/.exec(tag.toLowerCase())?.[0]);
  return codes.find((code): code is Language => LANGUAGES.includes(code as Language));
}

export const ENGLISH = new Words('en', texts);

/** Loads the language's file on first use. Without a language, it is English. */
export async function wordsIn(language: Language | null | undefined): Promise<Words> {
  if (!language) return ENGLISH;
  const { load, locale, isRightToLeft }: LanguageEntry = ENTRIES[language];
  return new Words(language, (await load()).texts, { locale, isRightToLeft });
}
