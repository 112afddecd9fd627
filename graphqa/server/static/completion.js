// The question box as a combobox that completes the graph's names.

import { element, getJson, latestOnly } from "./dom.js";

const PAUSE = 120;

/** Returns a function that closes the list. */
export function completeNames(input, list) {
  const nextSignal = latestOnly();
  let offers = [];
  let active = -1;
  let timer;

  function show(found) {
    offers = found;
    list.replaceChildren(
      ...offers.map(({ name }, at) => element("li", { id: `name-${at}`, role: "option" }, name)),
    );
    list.hidden = !offers.length;
    input.setAttribute("aria-expanded", offers.length > 0);
    select(-1);
  }

  function select(at) {
    active = at;
    [...list.children].forEach((option, n) => option.setAttribute("aria-selected", n === at));
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
  }

  function close() {
    clearTimeout(timer);
    nextSignal();
    show([]);
  }

  function take(at) {
    input.value = offers[at].text;
    close();
  }

  async function look() {
    const text = input.value;
    if (input.selectionEnd < text.length || !/[\p{L}\p{N}]$/u.test(text)) return;
    const path = `complete?${new URLSearchParams({ text })}`;
    const found = await getJson(path, nextSignal()).catch(() => []);
    if (input.value === text) show(found.filter((offer) => offer.text !== text));
  }

  input.addEventListener("input", () => {
    close();
    timer = setTimeout(look, PAUSE);
  });
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    if (!offers.length || event.isComposing) return;
    if (event.key === "ArrowDown") select((active + 1) % offers.length);
    else if (event.key === "ArrowUp") select(active > 0 ? active - 1 : offers.length - 1);
    else if (event.key === "Escape") close();
    else if (active >= 0 && (event.key === "Enter" || event.key === "Tab")) take(active);
    else return;
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => {
    event.preventDefault(); // Keeps the focus in the box.
    const at = [...list.children].indexOf(event.target);
    if (at >= 0) take(at);
  });
  return close;
}
