// Notices at the top of the page. Good news leaves by itself; an error stays until the next try.

const notices = document.getElementById("notices");

function show(templateId) {
  notices.replaceChildren(document.getElementById(templateId).content.cloneNode(true));
}

export function showError(text) {
  show("request-failed");
  notices.querySelector("p").textContent = text;
}

function expire() {
  for (const notice of notices.querySelectorAll(".success")) setTimeout(() => notice.remove(), 5000);
}

// Nothing outside a modal dialog can be read or pressed.
function comeToFront() {
  const dialog = document.querySelector("dialog:modal");
  if (!dialog || !notices.hasChildNodes()) return;
  dialog.append(notices);
  dialog.addEventListener("close", () => document.body.append(notices), { once: true });
}

expire();
new MutationObserver(() => {
  expire();
  comeToFront();
}).observe(notices, { childList: true });

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  if (detail.requestConfig.verb === "post") notices.replaceChildren();
});
document.addEventListener("htmx:sendError", () => show("server-unreachable"));
document.addEventListener("htmx:responseError", ({ detail }) => {
  if (![413, 422, 429, 507].includes(detail.xhr.status)) show("request-failed");
});

document.addEventListener("click", ({ target }) => {
  target.closest("[data-dismiss]")?.closest(".notice").remove();
  if (target.closest("[data-back]")) history.back();
});
