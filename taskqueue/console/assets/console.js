// The console's pages are rendered on the server, and work without this script.
// It keeps them up to date, sends their forms in place, and lets cards be dragged.
'use strict';

/**
 * The server's answer to a form.
 * @typedef {object} Outcome
 * @property {string} message
 * @property {string} [location] The page to go to.
 * @property {string} [html] What to show under the form.
 * @property {boolean} [keepInput]
 * @property {{name: string, value: string}[]} [seen] New values for hidden fields.
 */

const pollGap = 1000;
const hiddenPollGap = 10000; // for the count in the tab's title
const pollTimeout = 15000;
const toastTime = 6000;

/** @param {string} id */
const byID = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Returns the nearest match at or above an event's target.
 * @param {Event} event
 * @param {string} selector
 */
const around = (event, selector) => (event.target instanceof Element ? event.target.closest(selector) : null);

// Times

/** How far the server's clock is ahead of this one. */
let clockOffset = 0;
/** When the page's data was last known to be true, by the server's clock. */
let freshAt = 0;

/** @param {number} milliseconds */
function lengthInWords(milliseconds) {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  if (seconds < 60) return `${seconds} s`;
  if (minutes < 60) return `${minutes} m ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} m`;
}

/** @param {number} milliseconds */
function ageInWords(milliseconds) {
  const minutes = Math.floor(milliseconds / 60000);
  if (milliseconds < 5000) return 'just now';
  if (minutes < 1) return `${Math.floor(milliseconds / 5000) * 5} s ago`;
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return `${Math.floor(minutes / (24 * 60))} days ago`;
}

/** @param {Document} page */
function showTimes(page) {
  const now = Date.now() + clockOffset;
  for (const time of page.querySelectorAll('time')) {
    const age = now - (time.dataset.show === 'fresh' ? freshAt : Date.parse(time.dateTime));
    const text = time.dataset.show === 'elapsed' ? lengthInWords(age) : ageInWords(age);
    if (time.textContent !== text) time.textContent = text;
  }
  for (const bar of page.querySelectorAll('progress')) {
    bar.value = Math.max(0, now - Date.parse(bar.dataset.since ?? ''));
  }
}

// Changing the page in place

/**
 * The forms that a person has changed and not sent yet.
 * @type {Set<HTMLFormElement>}
 */
const edited = new Set();

/** @param {Element} place */
const textFields = (place) => /** @type {HTMLInputElement[]} */ ([...place.querySelectorAll('textarea, input:not([type])')]);

/**
 * Looks at the text itself, which may have been deleted again, or put back by the browser on Back.
 * @param {Node} node
 * @returns {node is Element}
 */
const holdsTyping = (node) => node instanceof Element && textFields(node).some((field) => field.value !== field.defaultValue);

/**
 * Makes a node like its new version. What has not changed is not touched, so focus, selection and scrolling stay.
 * @param {Node} node
 * @param {Node} latest
 */
function patch(node, latest) {
  if (!(node instanceof Element && latest instanceof Element)) {
    if (node.nodeValue !== latest.nodeValue) node.nodeValue = latest.nodeValue;
    return;
  }
  if (node.hasAttribute('data-answer') || (node instanceof HTMLFormElement && edited.has(node))) return;
  for (const name of new Set([...node.getAttributeNames(), ...latest.getAttributeNames()])) {
    const value = latest.getAttribute(name);
    if (name === 'open' || name === 'aria-busy' || node.getAttribute(name) === value) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  patchChildren(node, latest);
}

/**
 * Pairs children by id, and those without one by their order.
 * @param {Element} parent
 * @param {Element} latest
 */
function patchChildren(parent, latest) {
  /** @param {Node} node */
  const kindOf = (node) => node.nodeName + (node instanceof Element ? node.getAttribute('id') : '');
  const unpaired = Map.groupBy([...parent.childNodes], kindOf);
  const pairs = [...latest.childNodes].map((child) => ({ old: unpaired.get(kindOf(child))?.shift(), child }));

  const gone = [...unpaired.values()].flat();
  for (const node of gone) {
    if (holdsTyping(node)) sayGone(node);
    else parent.removeChild(node);
  }
  let next = parent.firstChild;
  for (const { old, child } of pairs) {
    while (next && gone.includes(next)) next = next.nextSibling;
    // Moving an element would take its focus, so what stands before it moves instead.
    while (next && next !== old && old?.contains(document.activeElement)) {
      const passed = next;
      next = next.nextSibling;
      parent.append(passed);
    }
    if (old === next) next = next.nextSibling;
    else parent.insertBefore(old ?? child, next);
    if (old) patch(old, child);
  }
}

/**
 * Tells a person that what they are typing about is no longer there. Their text stays until they drop it.
 * @param {Element} node
 */
function sayGone(node) {
  for (const form of document.forms) {
    if (!node.contains(form) || !holdsTyping(form) || form.querySelector('[data-dismiss]')) continue;
    edited.add(form);
    if (!form.matches('[aria-busy], :has(.problem)')) showProblem(form, 'This has changed or been dealt with since you began. Your text is kept here.');
    const dismiss = Object.assign(document.createElement('button'), { type: 'reset', textContent: 'Dismiss' });
    dismiss.dataset.dismiss = '';
    form.append(dismiss);
  }
}

// Live updates

let etag = '';
let pollTimer = 0;
/** Counts the refreshes, so that a slow answer cannot undo a later one. */
let refreshes = 0;
let dragging = /** @type {Element | null} */ (null);

/** @param {string} message */
function showConnection(message) {
  if (byID('connection').textContent !== message) byID('connection').textContent = message;
}

/**
 * Brings the page up to date, and plans the next look.
 * @param {boolean} afterAction The person is waiting for it, so the server answers at once.
 */
async function refresh(afterAction) {
  clearTimeout(pollTimer);
  if (!document.body.hasAttribute('data-live')) return;
  const mine = ++refreshes;
  const began = Date.now();
  try {
    const response = await fetch(location.href, {
      headers: afterAction && !document.hidden ? {} : { 'Console-Live': document.hidden ? 'hidden' : 'visible', 'If-None-Match': etag },
      signal: AbortSignal.timeout(pollTimeout),
    });
    const text = await response.text();
    if (mine === refreshes) showRefreshed(response, text);
  } catch {
    if (mine === refreshes) showConnection('The connection is lost, so this page may be out of date. Trying again…');
  }
  if (mine === refreshes) pollTimer = setTimeout(refresh, began + (document.hidden ? hiddenPollGap : pollGap) - Date.now(), false);
}

/**
 * @param {Response} response
 * @param {string} text
 */
function showRefreshed(response, text) {
  if (response.status === 401 && !holdsTyping(document.body)) return location.reload();
  if (response.status === 401) return showConnection('You are signed out. Sign in from another tab, and this one goes on.');
  if (!response.ok && response.status !== 304) {
    const reason = response.headers.get('Content-Type')?.startsWith('text/plain') ? text : '';
    return showConnection(`This page cannot be brought up to date. ${reason}`);
  }
  showConnection('');
  freshAt = Number(response.headers.get('Console-Fresh'));
  const offset = Date.parse(response.headers.get('Date') ?? '') - Date.now();
  clockOffset = Math.abs(offset) > 2000 ? offset : 0; // the header has only whole seconds
  if (response.status === 304 || dragging) return;
  etag = response.headers.get('ETag') ?? '';
  const latest = new DOMParser().parseFromString(text, 'text/html');
  showTimes(latest);
  document.title = latest.title;
  for (const id of ['menu', 'main']) patch(byID(id), latest.getElementById(id) ?? byID(id));
}

// Forms

let toastTimer = 0;

/**
 * @param {string} message
 * @param {boolean} bad A failure stays until the next message or click.
 */
function showToast(message, bad) {
  const toast = byID('toast');
  toast.textContent = message;
  toast.classList.toggle('bad', bad);
  clearTimeout(toastTimer);
  if (!bad) toastTimer = setTimeout(() => (toast.textContent = ''), toastTime);
}

/**
 * Shows a failure beside what was typed. A form with nothing typed may be gone in a moment, so its failure floats.
 * @param {HTMLFormElement} form
 * @param {string} message
 */
function showProblem(form, message) {
  const answer = form.querySelector('[data-answer]');
  if (!answer || !edited.has(form)) return showToast(message, true);
  answer.querySelector('.problem')?.remove();
  answer.prepend(Object.assign(document.createElement('p'), { className: 'problem', role: 'alert', textContent: message }));
}

/**
 * A form that is sent again after a lost answer keeps its mark, so that the server acts once.
 * @type {WeakMap<HTMLFormElement, string>}
 */
const sendMarks = new WeakMap();

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function send(form, button) {
  const body = new URLSearchParams([...new FormData(form, button)].map(([name, value]) => [name, String(value)]));
  const mark = sendMarks.get(form) ?? String(Math.random());
  sendMarks.set(form, mark);
  body.set('mark', mark);
  form.setAttribute('aria-busy', 'true');
  const sent = new Map(textFields(form).map((field) => [field, field.value]));
  try {
    const response = await fetch(form.action, { method: 'POST', headers: { Accept: 'application/json' }, body });
    const isOurs = response.headers.get('Content-Type') === 'application/json';
    /** @type {Outcome} */
    const outcome = isOurs ? await response.json() : { message: `The server refused it (${response.status}). Your input is kept.` };
    sendMarks.delete(form);
    if (response.ok && isOurs && !outcome.keepInput) clearSent(form, sent);
    await showOutcome(form, response.ok && isOurs, outcome);
  } catch {
    showProblem(form, 'The connection is lost, so this may not have been saved. Your input is kept: look, and try again.');
  } finally {
    form.removeAttribute('aria-busy');
  }
}

/**
 * Empties a form that has been saved, except for what was typed while it was on its way.
 * @param {HTMLFormElement} form
 * @param {Map<HTMLInputElement, string>} sent
 */
function clearSent(form, sent) {
  const later = [...sent].filter(([field, text]) => field.value !== text).map(([field, text]) => ({ field, rest: field.value.replace(text, '') }));
  if (later.length > 0 && form.hasAttribute('data-then-close')) return; // the edit goes on
  form.reset();
  for (const { field, rest } of later) {
    field.value = rest;
    edited.add(form);
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {boolean} succeeded
 * @param {Outcome} outcome
 */
async function showOutcome(form, succeeded, outcome) {
  if (succeeded && outcome.location) {
    sessionStorage.setItem('clickcrew-message', outcome.message);
    return location.assign(outcome.location);
  }
  const answer = form.querySelector('[data-answer]');
  if (answer) answer.innerHTML = outcome.html ?? ''; // rendered and escaped by the server's templates
  for (const { name, value } of outcome.seen ?? []) {
    form.querySelector(`[name="${CSS.escape(name)}"]`)?.setAttribute('value', value);
  }
  if (succeeded) showToast(outcome.message, false);
  else showProblem(form, outcome.message);

  const section = form.closest('section');
  await refresh(true);
  if (document.activeElement !== document.body) return;
  // The button is gone, and a person at the keyboard would have to start from the top.
  const next = document.getElementById(form.dataset.thenFocus ?? '') ?? section;
  next?.querySelector('a')?.focus({ preventScroll: !form.dataset.thenFocus });
}

document.addEventListener('submit', (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.method !== 'post' || form.hasAttribute('data-plain')) return;
  event.preventDefault();
  if (!form.hasAttribute('aria-busy') && (!form.dataset.confirm || confirm(form.dataset.confirm))) send(form, event.submitter);
});

document.addEventListener('input', (event) => {
  const form = around(event, 'form');
  if (form instanceof HTMLFormElement) edited.add(form);
});

document.addEventListener('reset', (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  edited.delete(form);
  etag = ''; // the form was left out of the updates while it was being edited
  form.querySelector('[data-answer]')?.replaceChildren();
  const details = form.hasAttribute('data-then-close') ? form.closest('details') : null;
  details?.removeAttribute('open');
  details?.querySelector('summary')?.focus();
});

// Ctrl+Enter sends what is typed, unless there is a choice of verdicts to make.
document.addEventListener('keydown', (event) => {
  const form = around(event, 'textarea') && around(event, 'form');
  if (form instanceof HTMLFormElement && event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
    const buttons = form.querySelectorAll('button[name="verdict"], button.primary');
    if (buttons.length === 1) form.requestSubmit(/** @type {HTMLElement} */ (buttons[0]));
  }
});

document.addEventListener('click', (event) => {
  const button = around(event, 'button');
  // By the second click of a double click, another button may have taken the first one's place.
  if (button && event.detail > 1 && button.closest('form')) return event.preventDefault();
  if (byID('toast').classList.contains('bad')) showToast('', false);
  if (button?.hasAttribute('data-theme-switch')) switchTheme();
  if (button?.hasAttribute('data-copy') && button.previousElementSibling) copy(button.previousElementSibling);
});

/** @param {Element} text */
async function copy(text) {
  getSelection()?.selectAllChildren(text);
  try {
    await navigator.clipboard.writeText(text.textContent ?? '');
    showToast('Copied.', false);
  } catch {
    showToast('It is selected, for you to copy: this browser does not let the page do that.', false);
  }
}

// Dragging a card presses the button of its menu that stands for the column.

/** @param {DragEvent} event */
function moveButton(event) {
  const state = around(event, '[data-state]')?.getAttribute('data-state');
  return state ? dragging?.querySelector(`button[value="${CSS.escape(state)}"]`) : null;
}

/** @param {Element | null} target */
function markDropColumn(target) {
  for (const column of document.querySelectorAll('.column')) column.classList.toggle('drop', column === target);
}

document.addEventListener('dragstart', (event) => (dragging = around(event, '.card')));
document.addEventListener('dragover', (event) => {
  markDropColumn(moveButton(event) ? around(event, '.column') : null);
  if (moveButton(event)) event.preventDefault();
});
document.addEventListener('drop', (event) => {
  const button = moveButton(event);
  if (!(button instanceof HTMLButtonElement)) return;
  event.preventDefault();
  button.form?.requestSubmit(button);
});
document.addEventListener('dragend', () => {
  dragging = null;
  markDropColumn(null);
});

// Theme

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
  localStorage.setItem('clickcrew-theme', root.dataset.theme);
}

// Start. The theme is set before the body is drawn, so that the other one never flashes.

document.documentElement.dataset.script = '';
document.documentElement.dataset.theme = localStorage.getItem('clickcrew-theme') ?? '';

document.addEventListener('DOMContentLoaded', () => {
  // With no list in its URL, a board would follow the crew to another list under the person's hands.
  const url = new URL(location.href);
  const list = document.getElementById('list-head')?.dataset.list;
  if (list && !url.searchParams.has('list')) {
    url.searchParams.set('list', list);
    history.replaceState(null, '', url);
  }
  freshAt = Date.now();
  showTimes(document);
  setInterval(() => document.hidden || showTimes(document), 1000);
  showToast(sessionStorage.getItem('clickcrew-message') ?? '', false);
  sessionStorage.removeItem('clickcrew-message');
  document.addEventListener('visibilitychange', () => refresh(false));
  pollTimer = setTimeout(refresh, pollGap, false);
});
