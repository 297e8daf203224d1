import Link from 'next/link';
import type { ReactNode } from 'react';
import { listingOf } from '@/lib/listings';
import { currentUser } from '@/lib/session';
import { Avatar, Gallery, Report } from './pictures';
import { Upload } from './upload';

export default async function EditListing(): Promise<ReactNode> {
  const user = await currentUser();
  const { avatar, photos, report } = listingOf(user?.userId);
  return (
    <main>
      <header>
        <h1>Your listing</h1>
        <Link href={`/listings/${user?.userId}`}>See it as a buyer</Link>
      </header>
      <section aria-labelledby="photos">
        <h2 id="photos">Photos</h2>
        <Gallery photos={photos} isOwn />
        <Upload route="photos">Add photos</Upload>
      </section>
      <aside>
        <section aria-labelledby="seller">
          <h2 id="seller">Your picture</h2>
          <Avatar file={avatar} />
          <Upload route="avatar">{avatar ? 'Change picture' : 'Add a picture'}</Upload>
        </section>
        <section aria-labelledby="report">
          <h2 id="report">Inspection report</h2>
          {report ? <Report file={report} /> : <p className="note">Buyers cannot see it.</p>}
          <Upload route="report">{report ? 'Replace report' : 'Add a report'}</Upload>
        </section>
      </aside>
    </main>
  );
}
