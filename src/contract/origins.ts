/** Undefined for text that is no URL. `URL.canParse` is newer than the browsers that we build for. */
export function parseUrl(text: string, base?: string): URL | undefined {
  try {
    return new URL(text, base);
  } catch {
    return undefined;
  }
}

/**
 * The origin that a browser would send for an address as a person typed or pasted it, or undefined if it is
 * not one. App schemes such as `capacitor://localhost` count, since phone apps send them.
 */
export function normalizeOrigin(typed: string): string | undefined {
  const text = typed.trim();
  const url = /^[a-z][a-z\d+.-]*:\/\/[^\s*]+$/i.test(text) && parseUrl(text);
  if (!url) return undefined;
  const { protocol, host, username } = url;
  return host === '' || username !== '' ? undefined : `${protocol}//${host.toLowerCase()}`;
}

/** Whether a content security policy can name it. A URL's host may also hold `;`, `,` and quotes. */
export function canFrame(origin: string): boolean {
  return /^https?:\/\/[a-z\d-]+(\.[a-z\d-]+)*(:\d+)?$/.test(origin);
}

/** The entries of a list pasted with commas, semicolons, spaces or line ends between them. */
export function splitList(text: string): string[] {
  return text.split(/[\s,;]+/).filter(Boolean);
}
