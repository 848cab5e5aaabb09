// What was typed and not yet saved outlives a change of the page, a reload and a refusal.

const STORE = `papertide-drafts-${document.body.dataset.reader}`;
const OF_THE_MOMENT = ["reader", "version", "in_view"];
const drafts = new Map(JSON.parse(sessionStorage.getItem(STORE)));

const fieldsOf = (form) =>
  [...form.querySelectorAll("textarea, select, input:not([type=hidden], [type=file], [type=password])")];
const isBox = (field) => field.type === "checkbox";
const nameOf = (field) => (isBox(field) ? `${field.name} ${field.value}` : field.name);
const valueOf = (field) => (isBox(field) ? field.checked : field.value);

function servedValueOf(field) {
  if (!field.options) return isBox(field) ? field.defaultChecked : field.defaultValue;
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0]).value;
}

/** A form is known by what it does and to what, such as the note on one paper. */
function keyOf(form) {
  const hidden = [...form.querySelectorAll("[type=hidden]")].filter(({ name }) => !OF_THE_MOMENT.includes(name));
  const action = form.getAttribute("action")?.split("#")[0];
  return JSON.stringify([form.method, action, hidden.map(({ value }) => value), fieldsOf(form)[0]?.name]);
}

function store() {
  // A search that was never sent is of no use on another page.
  const posted = [...drafts].filter(([key]) => JSON.parse(key)[0] === "post");
  sessionStorage.setItem(STORE, JSON.stringify(posted));
}

export const valuesOf = (form) => Object.fromEntries(fieldsOf(form).map((field) => [nameOf(field), valueOf(field)]));

function keep({ target: { form } }) {
  if (!form) return;
  const changed = fieldsOf(form).filter((field) => valueOf(field) !== servedValueOf(field));
  const values = Object.fromEntries(changed.map((field) => [nameOf(field), valueOf(field)]));
  // A note's draft stays a change to the version that it began from.
  if (changed.length) drafts.set(keyOf(form), { values, version: form.elements.version?.value });
  else drafts.delete(keyOf(form));
  store();
}

/** These values were saved. Returns false if the reader has typed on since, which is then kept. */
export function settle(form, saved) {
  const draft = drafts.get(keyOf(form));
  const hasMore = draft && Object.entries(draft.values).some(([name, value]) => saved[name] !== value);
  if (hasMore) delete draft.version;
  else drafts.delete(keyOf(form));
  store();
  return !hasMore;
}

/** The form's answer is another page. Its draft comes back only with a refusal. */
export function handOver(form) {
  if (!drafts.has(keyOf(form))) keep({ target: { form } }); // It was typed before this script ran.
  Object.assign(drafts.get(keyOf(form)) ?? {}, { isSent: true });
  store();
}

export function restore() {
  const isRefused = document.querySelector(".notice.failure");
  for (const form of document.forms) {
    if (drafts.get(keyOf(form))?.isSent && !isRefused) drafts.delete(keyOf(form));
    const draft = drafts.get(keyOf(form));
    if (!draft) continue;
    draft.isSent = false;
    if (draft.version) form.elements.version.value = draft.version;
    for (const field of fieldsOf(form)) {
      const value = draft.values[nameOf(field)];
      if (value === undefined) continue;
      // The reader may have begun to type before this script ran.
      if (valueOf(field) === servedValueOf(field)) field[isBox(field) ? "checked" : "value"] = value;
      field.closest("details")?.setAttribute("open", "");
    }
  }
  store();
}

document.addEventListener("input", keep);
restore();
