// Only compiled. Each line after an expected error must fail to compile.
import { z } from 'zod';
import { createUploadComponents, StowageImage } from '../../sdk/src/react.ts';
import { createUploadRouter, type ReadyFile, route } from '../../sdk/src/router.ts';

const router = createUploadRouter({
  avatar: route({ authorize: () => ({}), onComplete: ({ file }) => ({ url: file.url }) }),
  gallery: route({
    input: z.object({ listingId: z.string() }),
    authorize: ({ input }) => input,
    onComplete: () => ({ position: 1 }),
    onFail: () => ({ incident: 'a' }),
  }),
});
const { useUpload, UploadButton, UploadDropzone } = createUploadComponents<typeof router>();

export function Page({ file }: { file: ReadyFile }) {
  const input = { listingId: 'a' };
  useUpload('avatar').upload([]) satisfies Promise<{ url: string }[]>;
  useUpload('gallery', { input }).files[0]?.result?.position satisfies number | undefined;
  // @ts-expect-error no such route
  useUpload('avatars');
  // @ts-expect-error the input is missing
  useUpload('gallery');
  return (
    <>
      <UploadButton route="avatar" onComplete={({ url }) => url satisfies string} />
      <UploadDropzone route="gallery" input={input} onError={({ result }) => result?.incident} />
      <StowageImage file={file} alt="" />
      {/* @ts-expect-error no such route */}
      <UploadButton route="avatars" />
      {/* @ts-expect-error the result of another route */}
      <UploadButton route="avatar" onComplete={({ position }) => position} />
      {/* @ts-expect-error the input is missing */}
      <UploadDropzone route="gallery" />
      {/* @ts-expect-error the input has another type */}
      <UploadDropzone route="gallery" input={{ listingId: 1 }} />
      {/* @ts-expect-error no such text */}
      <UploadButton route="avatar" messages={{ choose: 'Wählen' }} />
    </>
  );
}
