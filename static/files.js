// Sends a file as soon as it is chosen, or dropped anywhere on the page.
{
  const form = document.querySelector("[data-drop]");
  const input = form.elements.file;
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");

  const showBusy = (isBusy) => {
    form.ariaBusy = isBusy ? "true" : null;
    form.querySelector("[role=status]").hidden = !isBusy;
  };
  const send = () => {
    showBusy(input.files.length > 0);
    if (input.files.length) form.requestSubmit();
  };

  input.addEventListener("change", send);
  window.addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    form.reset();
    showBusy(false);
  });
  document.addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    form.classList.add("dragging");
  });
  document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || form.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    form.classList.remove("dragging");
    input.files = event.dataTransfer.files;
    send();
  });
}
