// Resolves when a reply that is not yet on the page shows a word or ends without one: to the time, its
// message's id, and whether it had a word.
window.firstWord = (selector, onceFinished) =>
  new Promise((resolve, reject) => {
    setTimeout(reject, 600_000, new Error("The reply showed no word."));
    const idOf = (text) => text.closest("[id^=message-]").id;
    const old = new Set([...document.querySelectorAll(selector)].map(idOf));
    requestAnimationFrame(function look() {
      const text = [...document.querySelectorAll(selector)].at(-1);
      const id = text && idOf(text);
      if (!id || old.has(id)) return requestAnimationFrame(look);
      // Only Markdown counts: Open WebUI says in the same place that it is compacting.
      const spoke = Boolean(text.querySelector("p, li, pre, td, h1, h2, h3, h4")?.textContent.trim());
      if (!spoke && !document.querySelector(`#${id}${onceFinished}`)) return requestAnimationFrame(look);
      resolve([performance.now(), id, spoke]);
    });
  });
