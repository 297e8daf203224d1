type Rgb = readonly number[];

const DEFAULT_COLOR = '#0b6463';
const WHITE: Rgb = [255, 255, 255];
const BLACK: Rgb = [0, 0, 0];
/** Of the theme's backgrounds, those with the least contrast to text: `sunken`, in light and in dark. */
const LIGHT_GROUND = parse('#f3f1ec');
const DARK_GROUND = parse('#1c282a');
const READABLE = 4.5;

function parse(hex: string): Rgb {
  return [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
}

function format(color: Rgb): string {
  return `#${color.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

function mix(color: Rgb, other: Rgb, share: number): Rgb {
  return color.map((channel, at) => Math.round(channel + ((other[at] ?? 0) - channel) * share));
}

function luminance(color: Rgb): number {
  const [red = 0, green = 0, blue = 0] = color.map((channel) =>
    channel <= 10 ? channel / 255 / 12.92 : ((channel / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function contrast(one: Rgb, other: Rgb): number {
  const ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** The colour, moved toward black or white just until it can be read on the ground. */
function readableOn(ground: Rgb, color: Rgb, toward: Rgb): Rgb {
  let share = 0;
  while (contrast(mix(color, toward, share), ground) < READABLE) share += 0.02;
  return mix(color, toward, share);
}

export type BrandColors = Record<
  '--brand' | '--brand-hover' | '--on-brand' | '--brand-text-light' | '--brand-text-dark',
  string
>;

/** Fills keep the owner's exact colour, under black or white text. Text and icons get a readable shade of it. */
export function brandColors(hex: string | null): BrandColors {
  // The builder's preview passes whatever has been typed so far.
  const color = parse(hex !== null && /^#[\da-f]{6}$/i.test(hex) ? hex : DEFAULT_COLOR);
  const takesWhite = contrast(color, WHITE) >= READABLE;
  return {
    '--brand': format(color),
    '--brand-hover': format(mix(color, takesWhite ? BLACK : WHITE, 0.15)),
    '--on-brand': format(takesWhite ? WHITE : BLACK),
    '--brand-text-light': format(readableOn(LIGHT_GROUND, color, BLACK)),
    '--brand-text-dark': format(readableOn(DARK_GROUND, mix(color, WHITE, 0.3), WHITE)),
  };
}
