import { notFound, redirect } from 'next/navigation';
import { listingOf } from '@/lib/listings';
import { currentUser } from '@/lib/session';
import { router } from '@/lib/uploads';

/** Sends the report's owner to a URL that expires: of the PDF or, with `?preview`, of a picture of its first page. */
export async function GET(request: Request, { params }: RouteContext<'/reports/[fileId]'>): Promise<never> {
  const { report } = listingOf((await currentUser())?.userId);
  if (report?.fileId !== (await params).fileId) notFound();
  const picture = new URL(request.url).searchParams.has('preview') ? { page: 1, width: 256 } : {};
  redirect((await router.stowage.getAccess(report.fileId, picture)).url);
}
