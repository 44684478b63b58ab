// The draft. It leaves the box and the browser's storage only once the server has it.

import { Draft, erase, names } from "./drafts.js";
import { showError } from "./notices.js";
import { goToEnd } from "./scroll.js";
import { newSendId, submitOnEnter } from "./sending.js";

const form = document.getElementById("composer");
const box = document.getElementById("draft");
const { chat, unlisted } = document.getElementById("app").dataset;
// A chat is listed only from its first message. Until then its draft is that of any new chat.
const draft = new Draft(names(chat).has(chat) ? chat : (unlisted ?? chat));

// The last send that the server has not acknowledged. Sent again, the same text keeps its id.
let attempt = null;
let sentAt = 0;
// Whether the draft has taken in a message that the server returned.
let restored = false;

function save() {
  draft.write(box.value ? { text: box.value, attempt, restored } : null);
}

function write(text) {
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function restore(text) {
  restored = true;
  if (!box.value.includes(text)) box.value = [text, box.value].filter(Boolean).join("\n\n");
}

if (draft.value) {
  ({ attempt, restored } = draft.value);
  box.value = draft.value.text + box.value;
}
if (box.dataset.returned && !restored) restore(box.dataset.returned);
const linked = document.querySelector(".linked");
if (linked) linked.focus({ preventScroll: true });
else if (matchMedia("(pointer: fine)").matches) box.focus();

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

document.addEventListener("redrawn", () => {
  if (draft.name === chat || !document.querySelector(".message")) return;
  draft.name = chat;
  if (box.value) save();
});

function discard() {
  write("");
  erase(chat);
}

document.addEventListener("erased", ({ detail }) => detail.what === "all" && discard());
document.addEventListener("chat-deleted", discard);
document.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (target.id === "delete-chat" && detail.xhr.status === 200) discard();
});
