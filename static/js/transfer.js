// Shows how much of an export has been uploaded.

const form = document.getElementById("import");

form.addEventListener("htmx:xhr:progress", ({ detail }) => {
  if (detail.total) form.querySelector("progress").value = detail.loaded / detail.total;
});
