import { router } from '@/lib/uploads';

export const POST = router.handler;
