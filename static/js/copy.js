// Copies a code block, or the text whose source is at the address in data-copy.

import { announce } from "./announce.js";

async function source(button) {
  if (!button.dataset.copy) return button.closest(".code").querySelector("code").textContent;
  const response = await fetch(button.dataset.copy, { redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

async function write(text) {
  if (navigator.clipboard) {
    // Safari allows this only in the click itself, so the text is promised.
    const blob = text.then((value) => new Blob([value], { type: "text/plain" }));
    return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  }
  // A page served over plain HTTP has only the older way.
  const value = await text;
  document.addEventListener("copy", (event) => {
    event.clipboardData.setData("text/plain", value);
    event.preventDefault();
  }, { once: true });
  document.execCommand("copy");
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest(":is(#timeline, #viewer) [data-copy]");
  if (!button) return;
  await write(source(button));
  announce(button.dataset.done);
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1500);
});
