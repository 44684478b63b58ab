// The form in which a message is edited, and the menu that its other actions load into.
//
// An unsent edit stays open: under its message or, while that is not on the page, over the composer.

import { erase, names } from "./drafts.js";
import { goToEnd } from "./scroll.js";
import { isComposing, newSendId, submitOnEnter } from "./sending.js";

const strays = document.getElementById("stray-edits");
const PREFIX = `${document.getElementById("app").dataset.chat}:edit:`;
const editors = new Map(); // by message id

const drafted = () => [...names(PREFIX)].map((name) => name.split(":")[2]);
const editButton = (id) => document.querySelector(`[data-edits="${id}"]`);
const home = (id) => editButton(id)?.closest(".message") ?? strays;

document.addEventListener("htmx:load", ({ target: form }) => {
  if (!form.matches(".editor")) return;
  const box = form.elements.text;
  const id = form.dataset.message;
  let sendId = newSendId();
  close(id);
  editors.set(id, form);
  box.setSelectionRange(box.value.length, box.value.length);
  box.addEventListener("input", () => (sendId = newSendId()));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !isComposing(event)) form.reset();
    submitOnEnter(event);
  });
  form.addEventListener("reset", () => {
    close(id);
    (editButton(id) ?? document.getElementById("draft")).focus();
  });
  form.addEventListener("htmx:configRequest", ({ detail }) => (detail.parameters.send_id = sendId));
  form.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.xhr.status !== 204) return;
    close(id);
    document.getElementById("draft").focus();
    goToEnd();
  });
});

function close(id) {
  editors.get(id)?.remove();
  editors.delete(id);
}

// Returns the editor's HTML. If the message has been erased, erases its edit instead.
async function load(id) {
  const response = await fetch(strays.dataset.url.replace("/0/", `/${id}/`), { redirect: "manual" });
  if (response.ok) return response.text();
  if (response.status !== 404) return;
  close(id);
  erase(`${PREFIX}${id}:`);
}

for (const id of drafted()) {
  load(id).then((html) => html && htmx.swap(home(id), html, { swapStyle: "beforeend" }));
}

document.addEventListener("redrawn", ({ detail: swap }) => {
  for (const [id, form] of editors) {
    const box = form.elements.text;
    if (form.parentNode === home(id) || form.matches(".htmx-request")) continue;
    const focused = form.contains(document.activeElement);
    if (box.value === box.defaultValue) close(id);
    else home(id).append(form);
    if (focused) box.focus();
  }
  if (swap === "replace") drafted().filter((id) => !editButton(id)).forEach(load);
});

const menu = document.getElementById("message-menu");
menu.addEventListener("beforetoggle", ({ newState }) => newState === "open" && menu.replaceChildren());
