// Where the reader was on a page. It is kept with the browser's history entry, so Back and a reload return to it.

export const recall = name => history.state?.[name];
export const keep = (name, value) => history.replaceState({...history.state, [name]: value}, '');

export function watchPlace(main) {
  history.scrollRestoration = 'manual';
  // While the next page loads, the entry is already that page's.
  const note = () => main.ariaBusy === 'true' || keep('top', scrollY);
  addEventListener('scrollend', note);
  addEventListener('click', event => {
    const link = event.target.closest('a');
    if (link) {
      note();
      keep('link', link.getAttribute('href'));
    }
  }, {capture: true});
}

/** Scrolls to the place, and returns the link by which the page was left, if it is still there. */
export function returnToPlace(main) {
  scrollTo(0, recall('top') ?? 0);
  return [...main.querySelectorAll('a')].find(link => link.getAttribute('href') === recall('link'));
}
