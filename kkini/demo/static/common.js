// The page's settings and wording, and small tools for building it.

export const setup = await (await fetch("/setup")).json();
export const words = setup.words;

const format = (options) => {
  const formatter = new Intl.DateTimeFormat(setup.language, { timeZone: setup.timezone, ...options });
  return (seconds) => formatter.format(seconds * 1000);
};
export const dayOf = format({ month: "long", day: "numeric", weekday: "short" });
export const timeOf = format({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

// Strings among the children become text nodes, so nothing that a person typed is ever HTML.
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#i-${name}`);
  svg.append(use);
  return svg;
}

export function translate(root) {
  for (const node of root.querySelectorAll("[data-text]")) node.textContent = words[node.dataset.text];
  for (const node of root.querySelectorAll("[data-label]")) node.ariaLabel = words[node.dataset.label];
}

export const post = (path, body = {}) =>
  fetch(path, { method: "POST", body: JSON.stringify(body) }).then((response) => response.ok, () => false);
