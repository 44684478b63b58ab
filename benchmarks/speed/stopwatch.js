// Resolves to the time of the first frame in which `word` is in view. It looks only at what changes,
// so a large page costs it no more than a small one.
window.shown = (word) =>
  new Promise((resolve, reject) => {
    setTimeout(reject, 60_000, new Error(`“${word}” did not come into view.`));
    const holders = new Set();
    const note = (node) => node.textContent.includes(word) && holders.add(node);
    const observer = new MutationObserver((changes) => {
      for (const { type, target, addedNodes } of changes) {
        if (type === "characterData") note(target);
        else addedNodes.forEach(note);
      }
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true });

    function inView(holder) {
      const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
      for (let node = holder; node; node = walker.nextNode()) {
        if (!node.data?.includes(word)) continue;
        const range = new Range();
        range.selectNode(node);
        const { top, bottom, width } = range.getBoundingClientRect();
        if (width > 1 && bottom > 0 && top < innerHeight) return true;
      }
    }

    requestAnimationFrame(function look() {
      if (![...holders].some(inView)) return requestAnimationFrame(look);
      observer.disconnect();
      resolve(performance.now());
    });
  });

addEventListener("keydown", (event) => (window.pressed = event.timeStamp), { capture: true });
performance.setResourceTimingBufferSize(10_000);
