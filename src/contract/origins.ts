/**
 * The origin that a browser would send for an address as a person typed or pasted it, or undefined if it is
 * not one. App schemes such as `capacitor://localhost` count, since phone apps send them.
 */
export function normalizeOrigin(typed: string): string | undefined {
  const text = typed.trim();
  if (!/^[a-z][a-z\d+.-]*:\/\/[^\s*]+$/i.test(text) || !URL.canParse(text)) return undefined;
  const { protocol, host, username } = new URL(text);
  return host === '' || username !== '' ? undefined : `${protocol}//${host.toLowerCase()}`;
}

/** The entries of a list pasted with commas, semicolons, spaces or line ends between them. */
export function splitList(text: string): string[] {
  return text.split(/[\s,;]+/).filter(Boolean);
}
