import fc from 'fast-check';
import { expect, it } from 'vitest';
import { brandColors } from './brand-colors.ts';

/** The contrast ratio of WCAG 2. */
function ratio(...colors: [string, string]) {
  const [dark, light] = colors
    .map((hex) => [...Buffer.from(hex.slice(1), 'hex')].map((channel) => channel / 255))
    .map((channels) =>
      channels.map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)),
    )
    .map(([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue)
    .sort((one, other) => one - other);
  return (light + 0.05) / (dark + 0.05);
}

it('keeps any colour exactly, and all text on it and in it readable', () => {
  const anyColor = fc
    .uint8Array({ minLength: 3, maxLength: 3 })
    .map((rgb) => `#${Buffer.from(rgb).toString('hex')}`);
  fc.assert(
    fc.property(anyColor, (color) => {
      const made = brandColors(color);
      expect(made['--brand']).toBe(color);
      const pairs: [string, string][] = [
        [made['--on-brand'], color],
        [made['--on-brand'], made['--brand-hover']],
        [made['--brand-text-light'], '#ffffff'],
        [made['--brand-text-light'], '#f3f1ec'],
        [made['--brand-text-dark'], '#0e1516'],
        [made['--brand-text-dark'], '#1c282a'],
      ];
      for (const pair of pairs) expect(ratio(...pair)).toBeGreaterThanOrEqual(4.5);
    }),
    { seed: 1, numRuns: 500, examples: [['#ffffff'], ['#000000'], ['#777777']] },
  );
});

it('takes a half-typed colour for none', () => {
  expect(brandColors('#12')).toEqual(brandColors(null));
});
