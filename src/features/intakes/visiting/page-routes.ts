import { readFile } from 'node:fs/promises';
import { matchLanguage, wordsIn } from '../../../contract/intakes/languages/index.ts';
import type { Words } from '../../../contract/intakes/languages/words.ts';
import { slugParams } from '../../../contract/intakes/visitor.ts';
import { escapeHtml } from '../../../platform/escape-html.ts';
import { sendPage, serveAssets } from '../../../platform/http/pages.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import { builtFile } from '../../../platform/package-root.ts';
import type { Services } from '../../../platform/services.ts';
import { getPublishedIntake } from '../intake-queries.ts';
import { embedOriginsOf } from '../intake-shapes.ts';
import { stopPageRoutes } from '../requests/stop-page.ts';

/** What shows before the page's script has run. The script starts in the language that it finds here. */
function translateShell(html: string, { language, direction, t }: Words): string {
  return html
    .replace('<html lang="en">', `<html lang="${language}" dir="${direction}">`)
    .replace('__TITLE__', escapeHtml(t('page.title')))
    .replace('__NO_SCRIPT__', escapeHtml(t('page.noScript')));
}

/** But for its language and who may frame it, the page is the same for every link. It asks the API what to show. */
export function pageRoutes(routes: Routes, services: Services): void {
  const { settings, db } = services;
  // The page's address is the key to the intake, so not even the CDN origin is told it.
  routes.addHook('onSend', async (_request, reply) => {
    reply.headers({ 'referrer-policy': 'no-referrer', 'x-robots-tag': 'noindex, nofollow' });
  });
  serveAssets(routes, '/i/assets', 'intake');

  // Owners' sites link to it for good, so its name has no hash.
  routes.get('/i/embed.js', async (_request, reply) =>
    reply
      .type('text/javascript; charset=utf-8')
      .headers({ 'cache-control': 'public, max-age=3600', 'cross-origin-resource-policy': 'cross-origin' })
      .send(await readFile(builtFile('web/intake/embed.js'))),
  );

  routes.get('/i/:slug', { schema: { params: slugParams } }, async ({ params, headers }, reply) => {
    // An unknown link or an outage still gets the page, which explains it. No site may frame that one.
    const intake = await getPublishedIntake(db, params.slug).catch(() => undefined);
    const words = await wordsIn(
      intake?.language ?? matchLanguage(headers['accept-language']?.split(',') ?? []),
    );
    return sendPage(
      reply,
      settings,
      'intake',
      (html) => translateShell(html, words),
      intake && embedOriginsOf(intake),
    );
  });
  routes.get('/i/:slug/', { schema: { params: slugParams } }, ({ params }, reply) =>
    reply.redirect(`/i/${encodeURIComponent(params.slug)}`, 308),
  );
  routes.register(async (stopPage: Routes) => stopPageRoutes(stopPage, services));
}
