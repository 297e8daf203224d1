'use client';
import { useRouter } from 'next/navigation';
import { createUploadComponents } from 'stowage-sdk/react';
import type { router } from '@/lib/uploads';

const { UploadButton, UploadDropzone } = createUploadComponents<typeof router>();

export function Upload(props: { route: keyof typeof router.routes; children: string }) {
  const Field = props.route === 'photos' ? UploadDropzone : UploadButton;
  return <Field {...props} clearDone onComplete={useRouter().refresh} />;
}
