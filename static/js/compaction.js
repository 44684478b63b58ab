// The small forms of the marker and the pins tidy up after themselves.

document.addEventListener("htmx:afterRequest", ({ detail: { elt: form, successful } }) => {
  if (!successful) return;
  if (form.dataset.onSuccess === "reset") form.reset();
  if (form.dataset.onSuccess === "remove") form.closest("li").remove();
});

document.addEventListener("reset", ({ target: form }) => {
  if (!form.matches(".rewrite")) return;
  const statement = form.closest(".statement");
  form.remove();
  statement.querySelector("button").focus();
});
