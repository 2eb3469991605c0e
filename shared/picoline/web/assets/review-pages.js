// The PDF's pages, with every criterion tinted and the selected one highlighted.
"use strict";

const reviewPages = (() => {
  const viewer = document.getElementById("viewer");
  if (!viewer) return { follow() {} };
  const sheets = document.getElementById("sheets");
  const [before, after] = viewer.querySelectorAll("[data-turn]");
  const MARGIN = 40; // pixels; clears the caption
  const known = new Map();
  let criteria = [];
  let selected;
  let numbers = [];

  async function sheetOf(number) {
    if (known.has(number)) return known.get(number);
    const url = viewer.dataset.pages + number;
    const reply = await picoline.send(url);
    await reply.blob(); // once whole, it is in the browser's cache for the <image>
    const count = Number(reply.headers.get("Page-Count"));
    const sheet = document.getElementById("sheet").content.firstElementChild.cloneNode(true);
    const caption = viewer.dataset.caption.replace("{number}", number).replace("{count}", count);
    Object.assign(sheet.dataset, { number, count });
    sheet.querySelector("figcaption").textContent = sheet.querySelector("svg").ariaLabel = caption;
    sheet.querySelector("svg").setAttribute("viewBox", `0 0 ${reply.headers.get("Page-Size")}`);
    sheet.querySelector("image").setAttribute("href", url);
    known.set(number, sheet);
    return sheet;
  }

  function rectangle(criterion, { x0, y0, x1, y1 }) {
    const shape = document.createElementNS("http://www.w3.org/2000/svg", "rect");
    const attributes = { x: x0 - 2, y: y0, width: x1 - x0 + 4, height: y1 - y0, rx: 2, "data-select": criterion.id };
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    shape.classList.add(criterion.id === selected.id ? "selected" : criterion.review.decision);
    return shape;
  }

  function mark(sheet) {
    const isHere = (box) => box.page === Number(sheet.dataset.number);
    const shapes = criteria.flatMap((each) => each.boxes.filter(isHere).map((box) => rectangle(each, box)));
    sheet.querySelector("g").replaceChildren(...shapes);
  }

  function reveal() {
    const marks = [...sheets.querySelectorAll(".selected")].map((shape) => shape.getBoundingClientRect());
    const frame = sheets.getBoundingClientRect();
    if (!marks.length) return sheets.scrollTo(0, 0);
    const spare = frame.height - (marks.at(-1).bottom - marks[0].top);
    if (marks.some(({ top, bottom }) => top < frame.top + MARGIN || bottom > frame.bottom)) {
      sheets.scrollBy(marks[0].left - frame.left - MARGIN, marks[0].top - frame.top - Math.max(MARGIN, spare / 3));
    }
  }

  async function show(wanted) {
    numbers = wanted;
    picoline.showError(sheets, "");
    // The last item's highlight must not stand beside the next item while its page loads.
    sheets.querySelectorAll("figure").forEach(mark);
    try {
      const loaded = await Promise.all(wanted.map(sheetOf));
      if (numbers !== wanted) return;
      loaded.forEach(mark);
      const same = loaded.length === sheets.children.length && loaded.every((sheet, at) => sheet === sheets.children[at]);
      if (!same) sheets.replaceChildren(...loaded);
      before.disabled = wanted[0] === 1;
      after.disabled = wanted.at(-1) === Number(loaded[0].dataset.count);
      reveal();
    } catch (error) {
      if (numbers !== wanted) return;
      sheets.replaceChildren();
      picoline.showError(sheets, error.message);
    }
  }

  // An added criterion has no boxes, and may have no page.
  function follow(criterion, all) {
    [selected, criteria] = [criterion, all];
    const spanned = [...new Set(criterion.boxes.map((box) => box.page))];
    show(spanned.length ? spanned : [criterion.page ?? numbers[0] ?? all.find((each) => each.page)?.page ?? 1]);
  }

  before.addEventListener("click", () => show([Math.max(1, numbers[0] - 1)]));
  after.addEventListener("click", () => show([numbers.at(-1) + 1]));
  document.getElementById("zoom").addEventListener("click", ({ target }) => {
    target.ariaPressed = sheets.classList.toggle("large");
    reveal();
  });
  return { follow };
})();
