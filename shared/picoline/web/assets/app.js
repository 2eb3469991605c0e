// What every page shares: requests, the queue, refreshes and notices. forms.js builds on it.
// The server renders all markup; scripts only move it, and set text.
//
// <x data-region id="…">  is brought up to date on a refresh.    <x data-poll>  keeps refreshing while it is there.
// <x data-pin="name=value">  is added to the address of a refresh, but not of a reload.
// <x data-item>           hands the keyboard's place to its successor when it goes.    <button data-copy="id">
"use strict";

const picoline = (() => {
  const POLL_MILLISECONDS = 1500;
  const ROLES = ["viewer", "reviewer", "owner"];
  const words = document.body.dataset;
  const lanes = new Map();
  const workAt = new WeakMap();
  let refreshes = 0;
  let shownRefresh = 0;
  let pollTimer;

  const failOffline = () => Promise.reject(new Error(words.offline));
  const parsed = (markup) => new DOMParser().parseFromString(markup, "text/html");
  const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

  async function send(url, options = {}) {
    const headers = { "X-Requested-With": "picoline", "Picoline-Language": document.documentElement.lang, ...options.headers };
    const reply = await fetch(url, { ...options, headers }).catch(failOffline);
    if (reply.ok) return reply;
    // What is not JSON came from a proxy on the way.
    const { detail } = await reply.json().catch(() => ({}));
    throw Object.assign(new Error(detail ?? `${words.offline} (${reply.status})`), { status: reply.status });
  }

  async function api(method, url, fields) {
    const isForm = fields instanceof FormData;
    const body = isForm || fields === undefined ? fields : JSON.stringify(fields);
    const reply = await send(url, { method, body, headers: isForm ? {} : { "Content-Type": "application/json" } });
    return reply.status === 204 ? null : reply.json().catch(failOffline);
  }

  const markup = async (url, options) => (await send(url, options)).text().catch(failOffline);

  function multipart(file) {
    const data = new FormData();
    data.append("file", file);
    return data;
  }

  /** Runs `work` after all that was queued in its lane, and shows its failure at `place`. Never rejects. */
  function whileBusy(place, work, lane = place) {
    // An error stays for as long as presses follow each other, or it would go unseen.
    if (!workAt.get(place)) showError(place, "");
    workAt.set(place, (workAt.get(place) ?? 0) + 1);
    place.ariaBusy = "true";
    const turn = settled(lane).then(work).catch((error) => addError(place, error.message)).then(() => {
      workAt.set(place, workAt.get(place) - 1);
      place.ariaBusy = String(workAt.get(place) > 0);
      if (lanes.get(lane) === turn) lanes.delete(lane);
    });
    lanes.set(lane, turn);
    return turn;
  }

  const settled = (lane) => lanes.get(lane) ?? Promise.resolve();

  function refreshAddress() {
    const url = new URL(location);
    const pin = new URLSearchParams(document.querySelector("[data-pin]")?.dataset.pin);
    for (const [name, value] of pin) url.searchParams.set(name, value);
    return url.href;
  }

  /** Once this resolves, the page is at least as new as the call. */
  async function refresh(url = refreshAddress()) {
    const turn = ++refreshes;
    const fresh = parsed(await markup(url));
    if (turn < shownRefresh) return;
    shownRefresh = turn;
    disableBeyondRole(fresh);
    keepingFocus(() => {
      for (const region of document.querySelectorAll("[data-region]")) {
        const replacement = fresh.getElementById(region.id);
        if (region.isConnected && replacement) patching.patch(region, replacement, aboutDrafts);
      }
    });
    document.dispatchEvent(new Event("refreshed"));
    poll();
  }

  function fill(place, result) {
    const { body } = parsed(`<body>${result}`);
    disableBeyondRole(body);
    keepingFocus(() => patching.fill(place, body, aboutDrafts));
  }

  function keepingFocus(change) {
    const focused = document.activeElement;
    const { id } = focused;
    const region = focused.closest("[data-region]");
    const items = () => [...(region?.querySelectorAll("[data-item]") ?? [])];
    const place = items().indexOf(focused.closest("[data-item]"));
    change();
    if (document.activeElement !== document.body || focused === document.body) return;
    const twin = focused.isConnected ? focused : document.getElementById(id);
    if (twin) return twin.focus({ preventScroll: true });
    const successor = place < 0 ? region : items()[place] ?? items().at(-1) ?? region;
    successor?.querySelector("[tabindex='-1']")?.focus();
  }

  const aboutDrafts = {
    lost: (box) => rescue(box.value),
    overtaken(box) {
      const notice = fromTemplate("overtaken");
      notice.querySelector("bdi").textContent = box.defaultValue || "–";
      box.form.querySelector(".overtaken")?.remove();
      box.form.append(notice);
    },
  };

  function pinned(template) {
    const notice = document.getElementById("pinned").appendChild(fromTemplate(template));
    notice.querySelector("button").addEventListener("click", () => notice.remove());
    return notice;
  }

  /** Shows text that has no box to go back to. */
  function rescue(text) {
    pinned("rescued").querySelector("pre").textContent = text;
  }

  const may = (needed) => !words.role || ROLES.indexOf(words.role) >= ROLES.indexOf(needed);

  // A courtesy: it is the server that refuses.
  function disableBeyondRole(within) {
    for (const place of within.querySelectorAll("form[data-api], [data-needs]")) {
      if (may(place.dataset.needs ?? "owner")) continue;
      for (const control of [place, ...place.querySelectorAll("button, input, select, textarea")]) control.disabled = true;
    }
  }

  function poll() {
    clearTimeout(pollTimer);
    const waiting = document.querySelector("[data-poll]");
    if (!waiting) return;
    pollTimer = setTimeout(() => refresh().then(() => showError(waiting, ""), (error) => {
      showError(waiting, error.message);
      poll();
    }), POLL_MILLISECONDS);
  }

  const errorAt = (place) => place.querySelector(":scope > .form-error");

  function showError(place, message) {
    errorAt(place)?.remove();
    if (!message) return;
    // Not "auto", since a Hebrew message may begin with a Latin name.
    const dir = /\p{Script=Hebrew}/u.test(message) ? document.dir : "ltr";
    const notice = Object.assign(document.createElement("p"), { className: "notice bad form-error kept", dir });
    notice.setAttribute("role", "alert");
    notice.textContent = message;
    place.append(notice);
  }

  // A refresh may have taken the place away, or hidden it.
  function addError(place, message) {
    const shown = place.getClientRects().length ? place : pinned("stray-error").firstElementChild;
    showError(shown, [...new Set([...(errorAt(shown)?.textContent.split("\n") ?? []), message])].join("\n"));
  }

  /** Sends a ready-made text through a box's form, leaving what is being typed there. */
  function submitText(box, text) {
    const draft = box.value;
    box.value = text;
    box.form.requestSubmit();
    box.value = draft;
  }

  function announce(message) {
    document.getElementById("announcer").textContent = message;
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-copy]");
    if (!button || button.textContent === words.copied) return;
    whileBusy(button.parentElement, async () => {
      const text = document.getElementById(button.dataset.copy).textContent;
      await (navigator.clipboard?.writeText(text) ?? Promise.reject()).catch(() => Promise.reject(new Error(words.notCopied)));
      const label = button.textContent;
      announce((button.textContent = words.copied));
      setTimeout(() => (button.textContent = label), 1200);
    });
  });

  disableBeyondRole(document);
  for (const region of document.querySelectorAll("[data-region]")) patching.adopt(region);
  poll();
  return { announce, api, fill, fromTemplate, markup, may, multipart, refresh, rescue, send, settled, showError, submitText, whileBusy };
})();
