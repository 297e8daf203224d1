import { Download } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { encode, renderSVG } from 'uqr';
import type { Intake } from '../../../../../src/contract/intakes/intake.ts';
import { keyFromLabel } from '../../../../../src/contract/intakes/rules.ts';
import { buttonClass, Dialog } from '../../../../ui/index.ts';

/** Scanners need a quiet zone of four modules. */
const OPTIONS = { ecc: 'M', border: 4 } as const;
const MODULE_PIXELS = 24;

function drawPng(text: string): string | undefined {
  const { data, size } = encode(text, OPTIONS);
  const side = size * MODULE_PIXELS;
  const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
  const pen = canvas.getContext('2d');
  if (!pen) return undefined;
  pen.scale(MODULE_PIXELS, MODULE_PIXELS);
  for (const [y, row] of data.entries()) {
    for (const [x, isDark] of row.entries()) {
      pen.fillStyle = isDark ? 'black' : 'white';
      pen.fillRect(x, y, 1, 1);
    }
  }
  return canvas.toDataURL('image/png');
}

export function QrDialog({ intake, onClose }: { intake: Intake; onClose: () => void }): ReactNode {
  const images = useMemo(
    () => ({
      svg: `data:image/svg+xml,${encodeURIComponent(renderSVG(intake.url, OPTIONS))}`,
      png: drawPng(intake.url),
    }),
    [intake.url],
  );
  const downloads = Object.entries(images).map(
    ([format, href]) =>
      href && (
        <a
          key={format}
          href={href}
          aria-label={`Download ${format.toUpperCase()}`}
          download={`${keyFromLabel(intake.name)}-qr.${format}`}
          className={buttonClass()}
        >
          <Download aria-hidden="true" /> {format.toUpperCase()}
        </a>
      ),
  );
  return (
    <Dialog
      size="sm"
      title="QR code"
      description="Scanning it opens the link."
      onClose={onClose}
      footer={downloads}
    >
      <img src={images.svg} alt={`QR code of ${intake.url}`} className="mx-auto size-64 rounded-xl border" />
    </Dialog>
  );
}
