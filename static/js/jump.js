// Goes to a message of this chat without a reload, so that the outline or Find can stay open.

import { centre } from "./scroll.js";

const timeline = document.getElementById("timeline");
const LINK = new RegExp(`^/chat/${document.getElementById("app").dataset.chat}/at/(\\d+)/$`);
const loaded = (depth) => document.getElementById(`message-${depth}`);

let awaited = null;

// Calls `arrive` with the message, once that is on the page. A later jump cancels it.
export function jump(depth, arrive) {
  const message = loaded(depth);
  // The page that an earlier jump asked for would take this message away.
  if (message && !awaited) return arrive(message);
  awaited = { depth, arrive };
  document.dispatchEvent(new CustomEvent("place-wanted", { detail: depth }));
}

document.addEventListener("redrawn", ({ detail: swap }) => {
  const message = swap === "replace" && awaited && loaded(awaited.depth);
  if (!message) return;
  const { arrive } = awaited;
  awaited = null;
  arrive(message);
});
document.addEventListener("place-wanted", ({ detail: depth }) => depth === null && (awaited = null));

document.addEventListener("click", (event) => {
  const link = event.target.closest(":is(#viewer, #panel) a[href]");
  const depth = link?.pathname.match(LINK)?.[1];
  const plain = !(event.ctrlKey || event.metaKey || event.shiftKey);
  if (!depth || !plain || !document.getElementById("offline").hidden) return;
  event.preventDefault();
  document.dispatchEvent(new Event("chat-wanted"));
  jump(Number(depth), (message) => {
    timeline.querySelector(".linked")?.classList.remove("linked");
    message.classList.add("linked");
    centre(message);
    message.focus({ preventScroll: true });
  });
});
