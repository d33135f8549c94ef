// Building elements. Strings always become text nodes, so users' names never turn into markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  fill(element, ...children);
  return element;
}

/** Replace an element's children, leaving out any `false`. @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} d @param {string} className @param {string} style */
export const path = (d, className, style = "") => svg("path", { d, class: className, style });

/** @param {Point} point */
export const at = ([x, y]) => `${Math.round(100 * x) / 100},${Math.round(100 * y) / 100}`;

/** @param {Point[]} points */
export const polyline = (points) => `M${points.map(at).join("L")}`;

/** A titled part of an explorer. @param {string} className @param {Child[]} children */
export function panel(className, ...children) {
  const [title, subtitle] = [html("div", { class: "sx-title" }), html("div", { class: "sx-sub" })];
  return {
    element: html("div", { class: `sx-panel ${className}` }, title, subtitle, ...children),
    /** @param {Child[]} heading @param {Child[]} explanation */
    label(heading, ...explanation) {
      fill(title, ...heading);
      fill(subtitle, ...explanation);
    },
  };
}

/** A bar, filled to a share of its length. @param {number} share */
export const meter = (share) =>
  html("span", { class: "sx-meter", style: `--sx-share:${100 * share}%` });

/** A number to a few significant digits. @param {number} value */
export function short(value, digits = 3) {
  if (value !== 0 && Math.abs(value) < 1e-4) return value.toExponential(0).replace("e-", "e−");
  return String(Number(value.toPrecision(digits))).replace("-", "−");
}

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;
