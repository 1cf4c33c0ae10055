// The only way that pages make elements. Strings become text nodes, never markup.

/** h('a.name', {href}, 'text', child): attributes are optional, `onclick` is a listener, and absent children are skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), value);
    } else if (name === 'style') {
      Object.assign(element.style, value);
    } else if (value != null) {
      element.setAttribute(name, value);
    }
  }
  return fill(element, rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(child => child != null && child !== false));
  return element;
}

/** Fills a part that updates by itself, and gives the focus back to the link or button that had it. */
export function refill(element, ...children) {
  const identity = control => control.dataset.key ?? control.getAttribute('href') ?? control.textContent;
  const focused = element.contains(document.activeElement) ? identity(document.activeElement) : null;
  fill(element, children);
  if (focused !== null) {
    [...element.querySelectorAll('a, button')].find(control => identity(control) === focused)?.focus({preventScroll: true});
  }
  return element;
}
