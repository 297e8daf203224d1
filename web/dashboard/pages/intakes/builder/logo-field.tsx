import { ImageUp } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { LOGO_TYPES, MAX_LOGO_BYTES } from '../../../../../src/contract/intakes/rules.ts';
import { Button, FieldGroup, formatBytes } from '../../../../ui/index.ts';

const RULE = `PNG, JPEG, WebP or GIF, up to ${formatBytes(MAX_LOGO_BYTES)}.`;

/** The names under which a PNG, JPEG or WebP can hold a location. */
const METADATA = /exif|GPSLatitude/i;
const LONGEST_SIDE = 600;

/** Every visitor gets the logo's bytes, so one with metadata is drawn anew. Any other stays exactly as it is. */
async function withoutMetadata(file: File): Promise<Blob> {
  if (file.type === 'image/gif' || !METADATA.test(await file.text())) return file;
  const image = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const canvas = Object.assign(document.createElement('canvas'), {
    width: Math.ceil(image.width * scale),
    height: Math.ceil(image.height * scale),
  });
  const context = canvas.getContext('2d');
  if (context)
    Object.assign(context, { imageSmoothingQuality: 'high' }).drawImage(
      image,
      0,
      0,
      canvas.width,
      canvas.height,
    );
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject()), file.type),
  );
}

export function LogoField({
  value,
  onChange,
}: {
  value: string | null;
  onChange: (logo: string | null) => void;
}): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [problem, setProblem] = useState<string>();

  function read(file: File): void {
    if (file.size > MAX_LOGO_BYTES || !LOGO_TYPES.some((type) => type === file.type)) {
      setProblem(`${file.name} cannot be the logo. Use a ${RULE}`);
      return;
    }
    setProblem(undefined);
    const reader = new FileReader();
    reader.onload = () => onChange(String(reader.result));
    const fail = (): void => setProblem(`${file.name} could not be read. Choose it again.`);
    reader.onerror = fail;
    withoutMetadata(file).then((clean) => reader.readAsDataURL(clean), fail);
  }

  return (
    <FieldGroup label="Logo" name="branding.logo" hint={RULE} error={problem}>
      <div className="flex flex-wrap items-center gap-2">
        {value && (
          <img
            src={value}
            alt="Current logo"
            className="h-9 max-w-32 rounded-md border object-contain p-0.5"
          />
        )}
        <Button icon={ImageUp} onClick={() => picker.current?.click()}>
          {value ? 'Replace logo' : 'Choose a logo'}
        </Button>
        {value && (
          <Button variant="ghost" onClick={() => onChange(null)}>
            Remove logo
          </Button>
        )}
      </div>
      <input
        hidden
        ref={picker}
        type="file"
        aria-label="Logo file"
        accept={LOGO_TYPES.join()}
        onChange={({ target }) => {
          if (target.files?.[0]) read(target.files[0]);
          target.value = '';
        }}
      />
    </FieldGroup>
  );
}
