// Keeps the "no longer sent" tags of loaded messages in step with the meter.

document.addEventListener("redrawn", () => {
  const cutoffs = document.getElementById("meter").dataset;
  for (const tag of document.querySelectorAll("[data-cutoff]")) {
    tag.hidden = Number(tag.dataset.position) >= Number(cutoffs[tag.dataset.cutoff]);
  }
});
