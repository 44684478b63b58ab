// A suggested question is sent at once, unless the composer holds a draft. It then joins that.

const box = document.getElementById("draft");

document.addEventListener("click", ({ target }) => {
  const question = target.closest("[data-suggests]")?.dataset.suggests;
  if (!question) return;
  const drafted = box.value;
  box.value = [drafted, question].filter(Boolean).join("\n\n");
  box.dispatchEvent(new Event("input", { bubbles: true }));
  if (drafted) box.focus();
  else box.form.requestSubmit();
});
