import { escapeHtml } from '../escape-html.ts';
import type { Mail } from './mailer.ts';

/** Every member is plain text, and may hold what users wrote. */
export interface MailContent {
  to: string;
  subject: string;
  heading: string;
  paragraphs: string[];
  /** Shown large, to be typed elsewhere. */
  code?: string;
  button?: { label: string; url: string };
  footnote?: string;
  footLink?: { label: string; url: string };
  /** By default English, from left to right. */
  writtenIn?: { language: string; direction: 'ltr' | 'rtl' };
}

function block(tag: string, style: string, text: string | undefined): string {
  return text ? `<${tag} style="${style}">${escapeHtml(text).replaceAll('\n', '<br>')}</${tag}>` : '';
}

function asText(link: MailContent['button']): string | undefined {
  return link && `${link.label}: ${link.url}`;
}

/** The same words as text and as HTML. */
export function composeMail(content: MailContent): Mail {
  const { to, subject, heading, paragraphs, code, button, footnote, footLink } = content;
  const { language = 'en', direction = 'ltr' } = content.writtenIn ?? {};
  const text = [heading, ...paragraphs, code, asText(button), footnote, asText(footLink)];
  const buttonStyle =
    'display:inline-block;padding:12px 22px;border-radius:8px;background:#0f5c63;color:#fff;font-weight:600;text-decoration:none';
  const body = [
    block('h1', 'margin:0 0 16px;font-size:21px;line-height:1.3', heading),
    ...paragraphs.map((paragraph) => block('p', 'margin:0 0 16px', paragraph)),
    block('p', 'margin:24px 0;font:600 32px ui-monospace,Menlo,Consolas,monospace;letter-spacing:6px', code),
    button
      ? `<p style="margin:24px 0"><a href="${escapeHtml(button.url)}" style="${buttonStyle}">${escapeHtml(button.label)}</a></p>`
      : '',
    block(
      'p',
      'margin:0 0 16px;font-size:13px;color:#5b6470;word-break:break-all;direction:ltr',
      button?.url,
    ),
    block('p', 'margin:0;font-size:13px;color:#5b6470', footnote),
    footLink
      ? `<p style="margin:16px 0 0;font-size:13px"><a href="${escapeHtml(footLink.url)}" style="color:#5b6470">${escapeHtml(footLink.label)}</a></p>`
      : '',
  ];
  // Web mail drops the attributes of `html`, so the direction is on the card.
  const html = `<!doctype html>
<html lang="${language}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width"></head>
<body style="margin:0;padding:24px 12px;background:#f4f5f6;color:#1b2026;font:16px/1.5 system-ui,sans-serif">
<div dir="${direction}" style="max-width:480px;margin:0 auto;padding:28px;border-radius:12px;background:#fff">
${body.filter(Boolean).join('\n')}
</div></body></html>
`;
  return { to, subject: subject.replace(/\s+/g, ' '), text: `${text.filter(Boolean).join('\n\n')}\n`, html };
}
