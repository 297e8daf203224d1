import { CalendarClock, type LucideIcon } from 'lucide-react';
import { type ComponentProps, type CSSProperties, type ReactNode, useState } from 'react';
import type { IntakeMetadata } from '../../../src/contract/intakes/visitor.ts';
import { Button } from '../../ui/button.tsx';
import { cx } from '../../ui/class-names.ts';
import { brandColors } from '../brand-colors.ts';
import { t, words } from '../language.ts';

export const CARD_CLASS = 'rounded-2xl border bg-surface p-4 shadow-card @lg:p-6';
/** The shared controls, at a size for thumbs. */
export const TOUCH_FIELD_CLASS =
  '[&_input]:h-12 [&_input]:text-base [&_select]:h-12 [&_select]:text-base [&_textarea]:text-base rtl:[&_[dir=auto]]:text-right';

function Logo({ url }: { url: string }): ReactNode {
  const [isBroken, setBroken] = useState(false);
  if (isBroken) return null;
  // Most logos are drawn for a white page.
  return (
    <img
      src={url}
      alt=""
      onError={() => setBroken(true)}
      className="mb-5 h-14 w-auto max-w-56 rounded-xl bg-white object-contain p-2"
    />
  );
}

interface LayoutProps {
  intake?: IntakeMetadata;
  /** Adds the welcome text and the deadline. */
  welcomes?: boolean;
  children: ReactNode;
}

/** Sized by its container and not by the window, so that the builder's preview is true at any width. */
export function Layout({ intake, welcomes, children }: LayoutProps): ReactNode {
  const { logoUrl, color = null, welcomeText } = intake?.branding ?? {};
  return (
    <div
      lang={words.language}
      dir={words.direction}
      style={brandColors(color) as CSSProperties}
      className="@container flex flex-1 flex-col bg-canvas text-left text-[0.9375rem]/normal text-ink wrap-anywhere rtl:text-right rtl:**:[.lucide-send]:-scale-x-100 [--color-accent:light-dark(var(--brand-text-light),var(--brand-text-dark))]"
    >
      <div className="bg-(--brand) text-(--on-brand)">
        <div className="mx-auto max-w-2xl px-5 pt-8 pb-14 @lg:px-10 @lg:pt-14 @lg:pb-18">
          {logoUrl && <Logo key={logoUrl} url={logoUrl} />}
          <h1
            dir="auto"
            tabIndex={-1}
            className="text-2xl/tight font-semibold ltr:tracking-tight outline-none @lg:text-3xl/tight"
          >
            {intake?.name ?? t('page.title')}
          </h1>
          {welcomes && welcomeText && (
            <p dir="auto" className="mt-2.5 text-base whitespace-pre-line">
              {welcomeText}
            </p>
          )}
          {welcomes && intake?.expiresAt && (
            <p className="mt-4 flex items-center gap-2 text-sm font-medium">
              <CalendarClock aria-hidden="true" />
              {t('page.openUntil', { date: words.moment(intake.expiresAt) })}
            </p>
          )}
        </div>
      </div>
      <div className="mx-auto -mt-8 w-full max-w-2xl flex-1 space-y-3 px-3 @lg:space-y-4 @lg:px-4">
        {children}
      </div>
      <p className="px-4 py-8 text-center text-xs text-muted">{t('page.poweredBy')}</p>
    </div>
  );
}

interface MessageCardProps {
  icon: LucideIcon;
  title: string;
  isSuccess?: boolean;
  lead?: ReactNode;
  children?: ReactNode;
}

/** The one card of a gate, a receipt or a closed link. */
export function MessageCard({ icon: Icon, title, isSuccess, lead, children }: MessageCardProps): ReactNode {
  return (
    <section className={CARD_CLASS}>
      <div className="mx-auto max-w-sm space-y-5 px-1 py-4">
        <div className="text-center">
          <span
            className={cx(
              'mx-auto mb-4 grid size-14 place-items-center rounded-full',
              isSuccess ? 'bg-success-soft text-success' : 'bg-sunken text-accent',
            )}
          >
            <Icon className="size-6" aria-hidden="true" />
          </span>
          <h2 tabIndex={-1} data-arrival className="text-xl font-semibold ltr:tracking-tight outline-none">
            {title}
          </h2>
          {lead && (
            <p dir="auto" className="mt-1.5 whitespace-pre-line text-muted">
              {lead}
            </p>
          )}
        </div>
        {children}
      </div>
    </section>
  );
}

const BRAND_FILL = {
  '--color-accent': 'var(--brand)',
  '--color-accent-hover': 'var(--brand-hover)',
  '--color-on-accent': 'var(--on-brand)',
} as CSSProperties;

/** The border keeps its shape when the owner's colour is that of the page. */
export function BrandButton(props: ComponentProps<typeof Button>): ReactNode {
  return (
    <Button
      variant="primary"
      size="lg"
      style={BRAND_FILL}
      className="min-h-12 w-full border border-ink/15 text-base outline-ink"
      {...props}
    />
  );
}
