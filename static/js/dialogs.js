// [data-opens="id"] opens a dialog and [data-closes] closes its own. hx-confirm asks in one.

document.addEventListener("click", ({ target }) => {
  target.closest(".menu :is(a, button)")?.closest(".menu").hidePopover();
  target.closest("[data-closes]")?.closest("dialog").close();
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
});

document.addEventListener("htmx:confirm", (event) => {
  const { question, elt, issueRequest } = event.detail;
  if (!question) return;
  event.preventDefault();

  const dialog = document.getElementById("confirm");
  const button = dialog.querySelector("[value=yes]");
  dialog.querySelector("p").textContent = question;
  button.textContent = elt.dataset.confirmLabel ?? button.dataset.label;
  dialog.returnValue = "";
  dialog.onclose = () => dialog.returnValue === "yes" && issueRequest(true);
  dialog.showModal();
});

// A form that went through is done: its dialog closes, and its fields follow the server again.
document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (detail.xhr.status !== 204 || !target.matches("dialog form")) return;
  target.closest("dialog").close();
  target.reset();
});
