// Tells the server what this tab has loaded, and asks it to catch the tab up after any gap.

import { anchor } from "./scroll.js";

const app = document.getElementById("app");
const offline = document.getElementById("offline");
const depth = (element) => (element ? Number(element.dataset.order) : null);

let socket = null;
let reported = "";
let warning = null;
// From asking for a depth, or with null for the end, until it arrives, no report may name another.
let wanted;

function report(extra = {}) {
  const text = JSON.stringify({
    first: depth(app.querySelector(".older")),
    last: depth(app.querySelector(".newer")),
    reading: wanted === undefined ? depth(anchor()) : wanted,
    chats: app.querySelectorAll("#chat-list a").length,
    ...extra,
  });
  if (socket && (text !== reported || "version" in extra)) socket.send((reported = text));
}

// A depth past the end of the branch is answered with the end.
function hasArrived(swap) {
  const atEnd = !app.querySelector(".newer");
  if (wanted === null) return atEnd;
  const pastEnd = atEnd && depth(app.querySelector(".message:last-of-type")) < wanted;
  return swap === "replace" && (pastEnd || app.querySelector(`#message-${wanted}`));
}

function catchUp() {
  report({ version: wanted === undefined ? Number(document.getElementById("timeline").dataset.version) : null });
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
  if (hasArrived(detail)) wanted = undefined;
  const reachedEnd = detail === "extend" && JSON.parse(reported || "{}").last && !app.querySelector(".newer");
  if (reachedEnd) catchUp();
  else report();
});
document.addEventListener("place-wanted", ({ detail }) => {
  wanted = detail;
  report({ version: null });
});
document.getElementById("scroller").addEventListener("scrollend", () => report());
app.addEventListener("htmx:beforeSend", () => report());
app.addEventListener("htmx:afterSettle", () => report());

document.addEventListener("access-ended", () => location.reload());
document.addEventListener("chat-deleted", () => location.replace("/"));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
