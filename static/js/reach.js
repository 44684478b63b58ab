// Keeps the "no longer sent" tags of loaded messages in step with the meter.

document.addEventListener("redrawn", () => {
  const reach = document.getElementById("meter").dataset;
  for (const tag of document.querySelectorAll("[data-reach]")) {
    tag.hidden = Number(tag.dataset.position) >= Number(reach[tag.dataset.reach]);
  }
});
