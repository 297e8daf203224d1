import { type NextRequest, NextResponse } from 'next/server';

/** Signs in whoever opens the first page, as a new seller. */
export function proxy(request: NextRequest): NextResponse {
  const response = NextResponse.next();
  if (!request.cookies.has('visitor'))
    response.cookies.set('visitor', crypto.randomUUID(), {
      httpOnly: true,
      sameSite: 'lax',
      maxAge: 365 * 86_400,
    });
  return response;
}

export const config = { matcher: '/' };
