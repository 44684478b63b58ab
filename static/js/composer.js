// The draft. It leaves the box and the browser's storage only once the server has it.

import { showError } from "./notices.js";
import { goToEnd } from "./scroll.js";
import { newSendId, submitOnEnter } from "./sending.js";

const form = document.getElementById("composer");
const box = document.getElementById("draft");
const PREFIX = "draft:";
const key = PREFIX + document.getElementById("app").dataset.chat;

// The last send that the server has not acknowledged. Sent again, the same text keeps its id.
let attempt = null;
let sentAt = 0;
// Whether the draft has taken in a message that the server returned.
let restored = false;

function save() {
  if (box.value) localStorage.setItem(key, JSON.stringify({ text: box.value, attempt, restored }));
  else localStorage.removeItem(key);
}

function write(text) {
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function restore(text) {
  restored = true;
  if (!box.value.includes(text)) box.value = [text, box.value].filter(Boolean).join("\n\n");
}

const saved = JSON.parse(localStorage.getItem(key));
if (saved) {
  ({ attempt, restored } = saved);
  box.value = saved.text + box.value;
}
if (box.dataset.returned && !restored) restore(box.dataset.returned);
if (matchMedia("(pointer: fine)").matches && !document.querySelector(".linked")) box.focus();

box.addEventListener("input", save);
box.addEventListener("keydown", submitOnEnter);

form.addEventListener("htmx:configRequest", (event) => {
  if (event.target !== form) return;
  // A second Enter waits for the first, and then finds the box empty.
  const repeated = !box.value && event.detail.triggeringEvent?.timeStamp < sentAt;
  if (repeated) return event.preventDefault();
  if (attempt?.text !== box.value) attempt = { id: newSendId(), text: box.value };
  event.detail.parameters.send_id = attempt.id;
  goToEnd();
  save();
});

form.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target !== form || detail.xhr.status !== 204 || !attempt) return;
  const { text } = attempt;
  attempt = null;
  restored = false;
  sentAt = performance.now();
  write(box.value.startsWith(text) ? box.value.slice(text.length) : box.value);
});

document.getElementById("send").addEventListener("click", () => box.focus());
document.getElementById("stop").addEventListener("click", () => box.focus());

document.addEventListener("draft-returned", ({ detail }) => {
  if (attempt?.id === detail.id.replaceAll("-", "")) attempt = null;
  restore(detail.text);
  save();
  showError(detail.reason);
});

document.addEventListener("chat-deleted", () => write(""));
document.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (target.id === "delete-chat" && detail.xhr.status === 200) write("");
});
document.getElementById("sign-out").addEventListener("submit", () => {
  for (const name of Object.keys(localStorage)) if (name.startsWith(PREFIX)) localStorage.removeItem(name);
});
