// One item: its stories, its questions and the keys that answer them.
import { button, element, openDialog, recall, remember } from "./dom.js";
import { instructionsContent } from "./steps.js";
import { prefetch, storiesGrid } from "./stories.js";

const MAX_COMMENT_CHARACTERS = 2000;

export function itemView(screen, send) {
  const saved = recall("draft");
  const fresh = { token: screen.token, choices: {}, comment: "", since: Date.now() };
  const draft = saved?.token === screen.token ? saved : fresh;
  const firstOpen = () => screen.questions.findIndex((q) => !Object.hasOwn(draft.choices, q.aspect));
  let current = Math.max(firstOpen(), 0);
  let waiting = false;

  const fieldsets = screen.questions.map((question, index) =>
    element(
      "fieldset",
      { onfocusin: () => point(index) },
      element("legend", { dir: "auto" }, question.text),
      element("div", {}, screen.options.map((option) => choice(question, index, option))),
    ),
  );
  const comment = element("input", {
    type: "text",
    dir: "auto",
    value: draft.comment,
    maxlength: MAX_COMMENT_CHARACTERS,
    autocomplete: "off",
    placeholder: "Comment (optional)",
    "aria-label": "Comment (optional)",
    oninput: () => {
      draft.comment = comment.value;
      refresh();
    },
  });
  const next = button(screen.number === screen.screens ? "Finish" : "Next", submit, {
    class: "primary",
    "aria-keyshortcuts": "Enter",
  });
  const help = () => openDialog(node, "Instructions", instructionsContent(screen));
  const node = element(
    "div",
    { class: "item" },
    element(
      "header",
      {},
      element("h1", { tabindex: -1 }, `${screen.number} of ${screen.screens}`),
      element("progress", { max: screen.screens, value: screen.number - 1, "aria-label": "Progress" }),
      button("Instructions", help, { class: "quiet" }),
    ),
    storiesGrid(screen),
    element("div", { class: "questions" }, fieldsets),
    element("footer", {}, comment, next),
  );

  function choice(question, index, option) {
    const input = element("input", {
      type: "radio",
      name: `question-${index}`,
      value: option.value,
      checked: draft.choices[question.aspect] === option.value,
      "aria-keyshortcuts": option.key,
      onchange: () => choose(index, option.value),
    });
    const key = element("kbd", { "aria-hidden": "true" }, option.key.toUpperCase());
    return element("label", { class: `tone-${option.value}` }, input, option.label, key);
  }

  function choose(index, value) {
    draft.choices[screen.questions[index].aspect] = value;
    fieldsets[index].querySelector(`[value="${value}"]`).checked = true;
    point(firstOpen() < 0 ? index + 1 : firstOpen());
  }

  function point(index) {
    current = Math.min(Math.max(index, 0), fieldsets.length - 1);
    refresh();
  }

  function refresh() {
    remember("draft", draft);
    fieldsets.forEach((fieldset, index) => {
      fieldset.classList.toggle("current", index === current && fieldsets.length > 1);
      fieldset.disabled = waiting;
    });
    comment.readOnly = waiting;
    next.disabled = waiting || firstOpen() >= 0;
  }

  function submit() {
    if (next.disabled) return;
    const { token, choices, since } = draft;
    const seconds = (Date.now() - since) / 1000;
    send({ action: "answer", token, choices, seconds, comment: draft.comment });
  }

  function onKey(event) {
    const modified = event.ctrlKey || event.metaKey || event.altKey || event.isComposing;
    if (modified || node.querySelector("dialog")) return;
    const key = event.key.toLowerCase();
    // Digits work on any keyboard layout.
    const option = screen.options.find((o, index) => key === o.key || key === `${index + 1}`);
    let act = null;
    if (key === "enter" && !event.target.closest?.("button:not(.primary), a")) act = submit;
    else if (event.target === comment) return;
    else if (key === "backspace") act = () => point(current - 1);
    else if (option) act = () => choose(current, option.value);
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat || waiting) return;
    // After a look at a photo, Enter should go on rather than enlarge it again.
    if (option && event.target.closest?.("button")) event.target.blur();
    act();
  }

  function setWaiting(isWaiting) {
    waiting = isWaiting;
    refresh();
  }

  refresh();
  prefetch(screen.upcoming);
  return { node, onKey, setWaiting };
}
