import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { Avatar, Gallery } from '@/app/pictures';
import { isUserId, listingOf } from '@/lib/listings';

export default async function PublicListing({ params }: PageProps<'/listings/[id]'>): Promise<ReactNode> {
  const { id } = await params;
  if (!isUserId(id)) notFound();
  const { avatar, photos, report } = listingOf(id);
  return (
    <main>
      <header>
        <h1>House for sale</h1>
      </header>
      <section>
        <h2>Photos</h2>
        <Gallery photos={photos} />
      </section>
      <aside>
        <section>
          <h2>The seller</h2>
          <Avatar file={avatar} />
          {report && <p className="note">Ask the seller for the inspection report.</p>}
        </section>
      </aside>
    </main>
  );
}
