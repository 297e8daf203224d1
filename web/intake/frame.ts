/**
 * The page inside an owner's site, where public/embed.js listens. The server's policy decides who may frame it,
 * and the messages say nothing about the visitor.
 */
const isFramed = parent !== window;

export function reportHeight(root: HTMLElement): void {
  if (!isFramed) return;
  // Or it would be as tall as the frame, which then could never shrink.
  root.style.minHeight = '0';
  const report = (): void =>
    parent.postMessage(
      { type: 'stowage:height', height: Math.ceil(root.getBoundingClientRect().height) },
      '*',
    );
  new ResizeObserver(report).observe(root);
  addEventListener('message', ({ source, data }) => {
    if (source === parent && data?.type === 'stowage:measure') report();
  });
}

export function scrollToTop(): void {
  scrollTo(0, 0);
  if (isFramed) parent.postMessage({ type: 'stowage:screen' }, '*');
}
