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

const ENTRIES = {
  en: { name: 'English', load: () => Promise.resolve({ texts }) },
  de: { name: 'Deutsch', load: () => import('./de.ts') },
  fr: { name: 'Français', load: () => import('./fr.ts') },
  es: { name: 'Español', load: () => import('./es.ts') },
  pt: { name: 'Português', load: () => import('./pt.ts') },
  it: { name: 'Italiano', load: () => import('./it.ts') },
  nl: { name: 'Nederlands', load: () => import('./nl.ts') },
  // Browsers disagree on its default digits, and codes and file names have Latin ones.
  ar: { name: 'العربية', isRightToLeft: true, locale: 'ar-u-nu-latn', load: () => import('./ar.ts') },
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
