// Runs in the owner's site, and keeps each embedded intake as tall as its content. The other half is frame.ts.
(() => {
  const { origin } = new URL(document.currentScript.src);
  const frames = () => [...document.querySelectorAll('iframe')];

  addEventListener('message', ({ origin: sender, source, data }) => {
    const frame = sender === origin && frames().find(({ contentWindow }) => contentWindow === source);
    if (!frame) return;
    if (data?.type === 'stowage:height') frame.style.height = `${data.height}px`;
    // The next screen may be far shorter than the form whose last button was pressed.
    if (data?.type === 'stowage:screen' && frame.getBoundingClientRect().top < 0) frame.scrollIntoView();
  });

  // A frame that loaded before this script has already said its height, unheard.
  for (const frame of frames()) {
    if (frame.src.startsWith(`${origin}/i/`))
      frame.contentWindow?.postMessage({ type: 'stowage:measure' }, '*');
  }
})();
