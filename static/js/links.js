// Copies the link beside a [data-copy-link] button.

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy-link]");
  if (!button) return;
  const field = button.previousElementSibling;
  field.select(); // All that a page served over plain HTTP can do.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  button.querySelector("span").textContent = button.dataset.copyLink;
});
