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
  element.replaceChildren(...children.flat(Infinity).filter(child => child != null && child !== false && child !== ''));
  return element;
}

/** Gives the focus to the first control within an element, or else to the element itself. */
export function focusOn(element) {
  const control = element.querySelector('a[href], button');
  if (!control) {
    element.tabIndex = -1;
  }
  (control ?? element).focus({preventScroll: true});
}

/** Fills a part that updates by itself. The focus goes back to the link or button that had it, or stays in the part if that is gone. */
export function refill(element, ...children) {
  const identity = control => control.dataset.key ?? control.getAttribute('href') ?? control.textContent;
  const active = document.activeElement;
  const focused = element !== active && element.contains(active) ? identity(active) : null;
  fill(element, children);
  if (focused !== null) {
    const same = [...element.querySelectorAll('a, button')].find(control => identity(control) === focused);
    if (!same) {
      element.tabIndex = -1;
    }
    (same ?? element).focus({preventScroll: true});
  }
  return element;
}
