// Keeps what is typed until it has been sent, so that it outlives a reload and an expired link, even in another tab.

for (const field of document.querySelectorAll("[data-draft]")) {
  const key = `larkcrew draft ${field.dataset.draft}`;
  const save = () => (field.value ? localStorage.setItem(key, field.value) : localStorage.removeItem(key));
  field.value ||= localStorage.getItem(key) ?? "";
  save();
  field.addEventListener("input", save);
  // If the server turns it away, its answer holds the text, which is then saved again.
  field.form?.addEventListener("submit", () => localStorage.removeItem(key));
}
