/** What a person sees at a download link that does not work. Programs get the usual JSON. */
import type { FastifyReply, FastifyRequest } from 'fastify';

type Wording = [title: string, advice: string];

const DAMAGED: Wording = [
  'This link is not valid',
  'Part of it may have been cut off or changed. Copy the whole link, or ask the sender for a new one.',
];
const OUT_OF_ORDER: Wording = ['This file cannot be opened right now', 'Try again in a few minutes.'];
const SUSPENDED: Wording = [
  'This file is not available for now',
  'The account that holds it is suspended. Ask the sender.',
];
const WORDINGS: Record<number, Wording> = {
  404: [
    'This file is not available',
    'It was deleted or made private, or the link is incomplete. Ask the sender for a new link.',
  ],
  410: ['This link has expired', 'It worked for a limited time. Ask the sender for a new one.'],
};

const STYLE = `
  :root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif }
  body { margin: 0; min-height: 90dvh; display: grid; place-items: center; background: light-dark(#faf9f6, #0e1516) }
  main { max-width: 24rem; margin: 1rem; padding: 2rem; border-radius: 1rem; text-align: center;
    border: 1px solid light-dark(#e5e2da, #283638); background: light-dark(#fff, #151e20) }
  h1 { margin: 0 0 .5rem; font-size: 1.25rem; color: light-dark(#142426, #e9f0ef) }
  p { margin: 0; color: light-dark(#556465, #9dafaf) }`;

/** Java's HTTP client lists HTML among everything else. A browser that opens a link also lists XHTML. */
export function wantsPage({ headers: { accept = '' } }: FastifyRequest): boolean {
  return (
    accept.includes('text/html') && (accept.includes('application/xhtml+xml') || !accept.includes('*/*'))
  );
}

/** Sets the page's headers on an error reply, and gives its new body. */
export function deadLinkPage(reply: FastifyReply, errorBody: unknown): string {
  const isSuspended = String(errorBody).includes('"suspended":true');
  const [title, advice] = isSuspended
    ? SUSPENDED
    : (WORDINGS[reply.statusCode] ?? (reply.statusCode < 429 ? DAMAGED : OUT_OF_ORDER));
  reply
    .type('text/html; charset=utf-8')
    .header('content-security-policy', "default-src 'none'; style-src 'unsafe-inline'");
  return `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
<main><h1>${title}</h1><p>${advice}</p></main>
</html>`;
}
