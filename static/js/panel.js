// The server redraws only the first files of each group. Those that "Show more" loaded ask again.

document.addEventListener("redrawn", ({ detail: swap }) => {
  if (swap !== "morph") return;
  for (const list of document.querySelectorAll("[open] > .more-files")) htmx.trigger(list, "stale");
});
