// Making elements, and asking the server. Strings become text nodes, never markup.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

export const element = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS(SVG, tag), attributes, children);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** The server's reply. A failure is thrown with its reason. */
export async function request(path, options = {}) {
  const here = location.origin + location.pathname; // Without any password, which fetch refuses.
  const response = await fetch(new URL(path, here), options).catch((error) => {
    throw options.signal?.aborted ? error : new Error("The server cannot be reached. Is it running?");
  });
  if (response.ok) return response;
  const failure = await response.json().catch(() => ({}));
  throw new Error(failure.reason ?? `The server replied with status ${response.status}.`);
}

export async function getJson(path, signal) {
  return JSON.parse(await (await request(path, { signal })).text(), keepDigits);
}

/** A long integer would be rounded as a number. */
const keepDigits = (_, value, context) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;

/** Gives a signal for each new request, and aborts the one before, so that no late reply shows. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

export function copier(button, text) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 1500);
    } catch {
      prompt("Copy this:", text()); // Plain HTTP from another machine has no clipboard.
    }
  });
}
