// The form in which a message is edited, and the menu that its other actions load into.

import { goToEnd } from "./scroll.js";
import { isComposing, newSendId, submitOnEnter } from "./sending.js";

document.addEventListener("htmx:load", ({ target: form }) => {
  if (!form.matches(".editor")) return;
  const box = form.elements.text;
  let sendId = newSendId();
  const close = (focus) => {
    form.remove();
    focus?.focus();
  };
  box.setSelectionRange(box.value.length, box.value.length);
  box.addEventListener("input", () => (sendId = newSendId()));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !isComposing(event)) form.reset();
    submitOnEnter(event);
  });
  form.addEventListener("reset", () => close(form.closest(".message")?.querySelector("[data-edits]")));
  form.addEventListener("htmx:configRequest", ({ detail }) => (detail.parameters.send_id = sendId));
  form.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.xhr.status !== 204) return;
    close(document.getElementById("draft"));
    goToEnd();
  });
});

const menu = document.getElementById("message-menu");
menu.addEventListener("beforetoggle", ({ newState }) => newState === "open" && menu.replaceChildren());
