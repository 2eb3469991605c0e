// The Library page: a report for each imported file, and results that keep up with the library.
"use strict";

(() => {
  const byId = (id) => document.getElementById(id);
  const importer = byId("import");

  function report(name, { added, duplicates, warnings }) {
    const made = byId("import-report").content.cloneNode(true);
    for (const [field, value] of Object.entries({ name, added, duplicates })) {
      made.querySelector(`[data-field=${field}]`).textContent = value.toLocaleString(document.documentElement.lang);
    }
    for (const warning of warnings) {
      const textContent = warning.replace(`${name}: `, "");
      made.querySelector("ul").append(Object.assign(document.createElement("li"), { textContent }));
    }
    made.querySelector(`[data-if=${warnings.length ? "clean" : "warned"}]`).remove();
    byId("imported").prepend(made);
  }

  importer.uploadFile = async (file) => {
    const reply = await picoline.api(...importer.dataset.api.split(" "), picoline.multipart(file)).catch((error) => {
      // The shell names the file too.
      throw new Error(error.message.replace(`${file.name}: `, ""));
    });
    report(file.name, reply);
  };

  function showMode() {
    const mode = byId("search").elements.by.value;
    for (const hint of byId("hint").children) hint.hidden = hint.dataset.for !== mode;
    byId("text").dir = mode === "query" ? "ltr" : "auto";
  }
  byId("search").addEventListener("change", showMode);
  addEventListener("pageshow", showMode);

  document.addEventListener("done", ({ target }) => {
    if (!target.dataset.api) return;
    if (target.dataset.said) {
      picoline.announce(target.dataset.said);
      byId("articles-title").focus({ preventScroll: true });
    }
    byId("same-results")?.click();
  });

  // The form that turns a page is itself replaced, so its "done" never reaches the document.
  new MutationObserver(() => byId("results-title")?.focus()).observe(byId("results"), { childList: true });
})();
