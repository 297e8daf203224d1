// node bench/chart.mjs: draws the last run of `npm run bench` as docs/images/performance.svg.
import { readFileSync, writeFileSync } from 'node:fs';

const { rows } = JSON.parse(readFileSync('bench/results/compare.json', 'utf8'));
const speeds = Object.entries(rows).filter(([, { spread }]) => spread !== undefined);
const rangeOf = ({ spread }) => spread.split('–').map(Number);

const [WIDTH, LEFT, RIGHT, TOP, ROW] = [820, 250, 740, 64, 42];
const bottom = TOP + ROW * speeds.length;
const largest = Math.ceil(2 * Math.max(...speeds.map(([, row]) => rangeOf(row)[1]))) / 2;
const xOf = (ratio) => Math.round(LEFT + (ratio / largest) * (RIGHT - LEFT));
const text = (x, y, words, attributes = '') => `<text x="${x}" y="${y}" ${attributes}>${words}</text>`;
const MUTED = 'fill="#5b6670" font-size="12"';

const grid = Array.from({ length: 2 * largest + 1 }, (_, step) => step / 2).flatMap((ratio) => [
  `<path d="M${xOf(ratio)} ${TOP}V${bottom}" stroke="${ratio === 1 ? '#5b6670' : '#e4e4df'}"/>`,
  text(xOf(ratio), bottom + 18, ratio === 1 ? 'as fast' : `${ratio}×`, `${MUTED} text-anchor="middle"`),
]);

const bars = speeds.flatMap(([name, row], at) => {
  const y = TOP + ROW * at + ROW / 2;
  const [low, high] = rangeOf(row).map(xOf);
  const colour = row.ratio >= 1 ? '#4fa8a3' : '#e8a55c';
  return [
    text(LEFT - 12, y - 2, name.replace(/, beside .*/, ''), 'text-anchor="end"'),
    text(
      LEFT - 12,
      y + 13,
      `beside ${row.rival.replace('Stowage', 'itself, unencrypted')}`,
      `${MUTED} text-anchor="end"`,
    ),
    `<rect x="${LEFT}" y="${y - 11}" width="${xOf(row.ratio) - LEFT}" height="22" fill="${colour}"/>`,
    `<path d="M${low} ${y - 4}v8m0-4H${high}m0-4v8" stroke="#17212b" fill="none"/>`,
    text(WIDTH - 20, y + 5, `${row.ratio.toFixed(2)}×`, 'text-anchor="end" font-weight="600"'),
  ];
});

const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${bottom + 36}" font-family="Helvetica, Arial, sans-serif" font-size="14" fill="#17212b">`,
  "<title>Stowage's speed over its rival's</title>",
  '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
  text(20, 28, "Stowage's speed over its rival's", 'font-size="16" font-weight="600"'),
  text(20, 46, 'Bars are the median round. Lines run from the worst round to the best.', MUTED),
  ...grid,
  ...bars,
  '</svg>\n',
];
writeFileSync('docs/images/performance.svg', svg.join('\n'));
