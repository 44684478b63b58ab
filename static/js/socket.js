// Tells the server what this tab has loaded, and asks it to catch the tab up after any gap.

import { anchor } from "./scroll.js";

const app = document.getElementById("app");
const offline = document.getElementById("offline");
const depth = (element) => (element ? Number(element.dataset.order) : null);

let socket = null;
let reported = "";
let warning = null;
// From asking for the end of the chat until it arrives, no report may name a place further up.
let endWanted = false;

function report(extra = {}) {
  const text = JSON.stringify({
    first: depth(app.querySelector(".older")),
    last: depth(app.querySelector(".newer")),
    reading: endWanted ? null : depth(anchor()),
    chats: app.querySelectorAll("#chat-list a").length,
    ...extra,
  });
  if (socket && (text !== reported || "version" in extra)) socket.send((reported = text));
}

function catchUp() {
  report({ version: Number(document.getElementById("timeline").dataset.version) });
}

htmx.config.wsReconnectDelay = (tries) => Math.min(200 * 2 ** tries, 4000) * (0.5 + Math.random());

app.addEventListener("htmx:wsOpen", ({ detail }) => {
  socket = detail.socketWrapper;
  clearTimeout(warning);
  warning = null;
  offline.hidden = true;
  catchUp();
});

app.addEventListener("htmx:wsClose", () => {
  socket = null;
  warning ??= setTimeout(() => (offline.hidden = false), 2000);
});

document.addEventListener("redrawn", ({ detail }) => {
  if (!app.querySelector(".newer")) endWanted = false;
  const reachedEnd = detail === "extend" && JSON.parse(reported || "{}").last && !app.querySelector(".newer");
  if (reachedEnd) catchUp();
  else report();
});
document.addEventListener("end-wanted", () => {
  endWanted = true;
  report({ version: null });
});
document.getElementById("scroller").addEventListener("scrollend", () => report());
app.addEventListener("htmx:beforeSend", () => report());
app.addEventListener("htmx:afterSettle", () => report());

document.addEventListener("access-ended", () => location.reload());
document.addEventListener("chat-deleted", () => location.replace("/"));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
