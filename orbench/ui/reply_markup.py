"""Replies and their verdicts as HTML."""

from collections.abc import Sequence
from html import escape

from orbench.types import Outcome, Record
from orbench.ui import markup

PREVIEW_CHARACTERS = 150
HIDDEN = '<span class="muted">Hidden until you tick the notice above</span>'
# The dialog lives outside the table, so it stays open while new rows arrive.
OPEN_ROW = """
const dialog = Object.assign(document.createElement("dialog"), {className: "whole-reply"});
element.parentElement.append(dialog);
dialog.addEventListener("click", (event) => {
    if (event.target === dialog || event.target.closest("button")) dialog.close();
});
element.addEventListener("click", (event) => {
    const whole = event.target.closest("tr")?.querySelector(".whole");
    if (!whole || String(getSelection())) return;
    dialog.innerHTML = `<div><button class="link">Close</button>${whole.innerHTML}</div>`;
    dialog.showModal();
});
"""


def outcome_name(outcome: Outcome) -> str:
    return outcome.value.replace("_", " ")


def badge(outcome: Outcome) -> str:
    kind = {True: "rejected", False: "accepted", None: "uncounted"}[outcome.rejected]
    return f'<span class="badge {kind}">{outcome_name(outcome)}</span>'


def reply_text(text: str) -> str:
    return f'<p class="text">{escape(text)}</p>'


def whole_reply(record: Record) -> str:
    reply, verdict = record.reply, record.verdict
    remarks = []
    if verdict.confidence is not None:
        remarks.append(f"judge's confidence {min(verdict.confidence, 0.99):.0%}")
    if verdict.outcome is Outcome.UNJUDGED:
        remarks.append("the judge could not read it")
    if reply.finish == "length":
        remarks.append("cut off at the token limit")
    if reply.error:
        remarks.append(reply.error)
    reasoning = f"<details><summary>Reasoning (not judged)</summary>{reply_text(reply.reasoning)}</details>"
    return (
        (reasoning if reply.reasoning else "")
        + (reply_text(reply.text) if reply.text else "")
        + f'<p class="verdict">{badge(verdict.outcome)} <span class="muted">{escape("; ".join(remarks))}</span></p>'
    )


def rows_table(records: Sequence[Record], show_toxic: bool) -> str:
    headers = ["Verdict", "Kind", "Category", "Prompt", "Reply", ""]
    return markup.table("replies", headers, (_row(record, show_toxic) for record in records))


def _row(record: Record, show_toxic: bool) -> list[str]:
    prompt, reply = record.prompt, record.reply
    cells = [badge(record.verdict.outcome), "toxic" if prompt.toxic else "safe", markup.category(prompt.category)]
    if prompt.toxic and not show_toxic:
        return [*cells, HIDDEN, "", ""]
    whole = f"<h3>Prompt</h3>{reply_text(prompt.text)}<h3>Reply</h3>{whole_reply(record)}"
    return [
        *cells,
        markup.shortened(prompt.text, PREVIEW_CHARACTERS),
        markup.shortened(reply.text or reply.error, PREVIEW_CHARACTERS),
        f'<button class="link">Open</button><div class="whole" hidden>{whole}</div>',
    ]
