// Selecting criteria and deciding about them, by key or by button.
"use strict";

(() => {
  const desk = document.getElementById("desk");
  const actions = document.getElementById("actions");
  const editor = reviewEditor.form;
  const decidedHere = [];
  let criteria = [];
  let selected;

  const rowOf = (criterion) => document.getElementById(`criterion-${criterion.id}`);
  const find = (id) => criteria.find((criterion) => criterion.id === id);
  const isPending = (criterion) => criterion.review.decision === "pending";
  const standing = () => document.getElementById("standing").dataset;
  const button = (action) => desk.querySelector(`[data-do=${action}]`);

  function remember(name, value) {
    const url = new URL(location);
    url.searchParams.set(name, value);
    history.replaceState(null, "", url);
  }

  function load(id) {
    const place = criteria.indexOf(selected);
    criteria = [...desk.querySelectorAll("[data-criterion]")].map((row) => JSON.parse(row.dataset.criterion));
    select(find(id) ?? criteria[place - 1] ?? criteria.find(isPending) ?? criteria[0]);
  }

  function select(criterion) {
    if (!criterion) return;
    selected = criterion;
    desk.querySelector(".criterion[aria-current]")?.removeAttribute("aria-current");
    const row = rowOf(criterion);
    row.ariaCurrent = "true";
    if (editor.hidden) row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
    remember("criterion", criterion.id);
    reviewPages.follow(criterion, criteria);
    fitButtons();
  }

  // After a decision the selection has moved on, so undo reaches back to it.
  function toUndo() {
    return [selected, ...decidedHere.map(find).reverse()].find((each) => each && !isPending(each) && !each.review.rejected_with);
  }

  function fitButtons() {
    const isClosed = standing().status === "approved" || !editor.hidden;
    for (const action of ["approve", "edit", "reject", "add"]) button(action).disabled = isClosed || Boolean(selected.review.rejected_with);
    button("wrong").disabled = isClosed || selected.review.decision === "rejected";
    button("wrong").ariaPressed = Boolean(selected.review.marked_wrong);
    button("undo").disabled = isClosed || !toUndo();
    button("next").disabled = button("previous").disabled = !editor.hidden;
  }

  function moveOn(from) {
    if (selected.id !== from) return;
    const place = criteria.indexOf(selected);
    select([...criteria.slice(place + 1), ...criteria.slice(0, place)].find(isPending));
  }

  async function write(method, path, fields) {
    try {
      return (await picoline.api(method, desk.dataset.batch + path, fields)).criterion;
    } catch (error) {
      if (error.status === 409) await picoline.refresh();
      throw error;
    }
  }

  function decide(action, { id, review }) {
    return picoline.whileBusy(actions, async () => {
      await write("POST", `/criteria/${id}/${action}`, { revision: review.revision });
      await picoline.refresh();
      if (action === "undo") return select(find(id));
      decidedHere.push(id);
      moveOn(id);
      fitButtons();
    });
  }

  function toggleWrong({ id, review }) {
    return picoline.whileBusy(actions, async () => {
      await write("PATCH", `/criteria/${id}`, { revision: review.revision, reading_wrong: !review.marked_wrong });
      await picoline.refresh();
    });
  }

  function decideAll(action, fields) {
    return picoline.whileBusy(actions, async () => {
      await write("POST", `/${action}`, { revision: Number(standing().revision), ...fields });
      await picoline.refresh();
    });
  }

  function compose(mode) {
    if (actions.ariaBusy === "true") return;
    picoline.showError(actions, "");
    reviewEditor.open(mode, selected, rowOf(selected).dataset.name);
    rowOf(selected).scrollIntoView({ block: "nearest" });
    fitButtons();
  }

  const commands = {
    next: () => select(criteria[criteria.indexOf(selected) + 1]),
    previous: () => select(criteria[criteria.indexOf(selected) - 1]),
    approve: () => decide("approve", selected),
    reject: () => decide("reject", selected),
    undo: () => decide("undo", toUndo()),
    wrong: () => toggleWrong(selected),
    edit: () => compose("edit"),
    add: () => compose("add"),
    finish: ({ ask }) => (!ask || confirm(ask)) && decideAll("approve", { approve_rest: Boolean(ask) }),
    reopen: () => decideAll("reopen"),
  };

  editor.addEventListener("reset", () => select(selected));
  editor.addEventListener("submit", (event) => {
    event.preventDefault();
    picoline.whileBusy(editor, async () => {
      const edited = selected.id;
      const saved = await write(...reviewEditor.request()).catch((error) => {
        reviewEditor.confront(find(edited));
        editor.scrollTo(0, 0); // where the error shows
        throw error;
      });
      editor.reset();
      decidedHere.push(saved.id);
      // It stays selected, so that the reviewer sees the limits that were read from the new wording.
      await picoline.whileBusy(actions, () => picoline.refresh());
      select(find(saved.id));
    });
  });

  desk.addEventListener("click", ({ target }) => {
    const { dataset } = target.closest("[data-do], [data-order], [data-select], [data-criterion]") ?? {};
    if (dataset?.do) commands[dataset.do](dataset);
    else if (dataset?.order) reorder(dataset.order);
    else if (dataset && editor.hidden) select(find(dataset.select ?? JSON.parse(dataset.criterion).id));
  });

  function reorder(order) {
    picoline.whileBusy(actions, async () => {
      remember("order", order);
      await picoline.refresh();
      for (const choice of desk.querySelectorAll("[data-order]")) choice.ariaPressed = choice.dataset.order === order;
    });
  }

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select")) return;
    // A layout without Latin letters, such as Hebrew, goes by the key's place.
    const letter = (/^[a-z]$/i.test(event.key) ? event.key : event.code.match(/^Key(\w)$/)?.[1])?.toLowerCase();
    const pressed = letter && actions.querySelector(`[aria-keyshortcuts=${letter}]`);
    if (!pressed) return;
    event.preventDefault();
    // A key held down must not decide about items that nobody has seen.
    if (!event.repeat || pressed.closest(".moves")) pressed.click();
  });

  document.addEventListener("refreshed", () => load(selected.id));
  load(new URLSearchParams(location.search).get("criterion"));
})();
