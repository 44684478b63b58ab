// Resolves when a reply that is not yet on the page shows a word: to the time, and its message's id.
window.firstWord = (selector) =>
  new Promise((resolve, reject) => {
    setTimeout(reject, 600_000, new Error("The reply showed no word."));
    const idOf = (text) => text.closest("[id^=message-]").id;
    const old = new Set([...document.querySelectorAll(selector)].map(idOf));
    requestAnimationFrame(function look() {
      const text = [...document.querySelectorAll(selector)].at(-1);
      if (!text?.textContent.trim() || old.has(idOf(text))) return requestAnimationFrame(look);
      resolve([performance.now(), idOf(text)]);
    });
  });
