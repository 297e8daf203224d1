/** The page behind "Stop reminders". Mail scanners follow links, so only its form, or a mail program's POST, changes anything. */
import { randomBytes } from 'node:crypto';
import type { FastifyReply } from 'fastify';
import * as z from 'zod';
import { notFound } from '../../../contract/errors.ts';
import { wordsIn } from '../../../contract/intakes/languages/index.ts';
import type { Words } from '../../../contract/intakes/languages/words.ts';
import { escapeHtml } from '../../../platform/escape-html.ts';
import { leaveBodiesUnread } from '../../../platform/http/json-body.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { liveIntakes } from '../intake-queries.ts';
import { findByLink } from './links.ts';

const STYLE = `
body{margin:0;padding:12vh 16px;background:#f4f5f6;color:#1b2026;font:16px/1.5 system-ui,sans-serif}
main{max-width:420px;margin:auto;padding:28px;border-radius:12px;background:#fff;overflow-wrap:anywhere}
h1{margin:0;font-size:21px;line-height:1.3}
button{width:100%;padding:12px 22px;border:1px solid #0f5c63;border-radius:8px;background:#0f5c63;color:#fff;font:600 16px system-ui,sans-serif;cursor:pointer}
.undo button{background:#fff;color:#0f5c63}`;

function sendNote(reply: FastifyReply, words: Words, title: string, text: string, form = ''): FastifyReply {
  const nonce = randomBytes(16).toString('base64');
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; form-action 'self'; frame-ancestors 'none'`;
  return reply
    .headers({ 'cache-control': 'no-store', 'content-security-policy': policy })
    .type('text/html; charset=utf-8')
    .send(`<!doctype html>
<html lang="${words.language}" dir="${words.direction}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><title>${escapeHtml(title)}</title><style nonce="${nonce}">${STYLE}</style></head>
<body><main><h1>${escapeHtml(title)}</h1><p>${escapeHtml(text)}</p>${form}</main></body></html>
`);
}

export function stopPageRoutes(routes: Routes, services: Services): void {
  const { db, clock } = services;
  // RFC 8058 allows either kind of form, and its one field says nothing more.
  leaveBodiesUnread(routes);
  routes.route({
    method: ['GET', 'POST'],
    url: '/i/:slug/reminders/:token',
    schema: {
      params: z.object({ slug: z.string(), token: z.string() }),
      querystring: z.object({ resume: z.string().optional() }),
    },
    async handler({ method, params, query, headers }, reply) {
      const intake = await liveIntakes(db).where('slug', '=', params.slug).executeTakeFirst();
      const request = intake && (await findByLink(services, db, intake.id, 'stop', params.token));
      const words = await wordsIn(request?.language ?? intake?.language);
      const { t } = words;
      if (!request && !headers.accept?.includes('text/html')) throw notFound('link');
      if (!intake || !request)
        return sendNote(reply.code(404), words, t('closed.unknown'), t('closed.checkLink'));

      let stoppedAt = request.reminders_stopped_at;
      if (method === 'POST') {
        stoppedAt = query.resume === undefined ? clock.now() : null;
        await db.query
          .updateTable('intake_requests')
          .set({ reminders_stopped_at: stoppedAt })
          .where('id', '=', request.id)
          .execute();
      }
      const values = { intake: intake.name };
      const form = (attributes: string, label: string): string =>
        `<form method="post" ${attributes}><button>${escapeHtml(label)}</button></form>`;
      return stoppedAt === null
        ? sendNote(
            reply,
            words,
            t('reminders.on'),
            t('reminders.onLead', values),
            form('action="?"', t('reminders.stop')),
          )
        : sendNote(
            reply,
            words,
            t('reminders.off'),
            t('reminders.offLead', values),
            form('action="?resume" class="undo"', t('reminders.resume')),
          );
    },
  });
}
