"""The result of training, in words."""

from typing import Any

from classify.words.scoring import ALL, by_kind


def describe(result: dict[str, Any]) -> str:
    if result["is_lexicon"]:
        lines = [f"Matches with the {result['lexicon']} lexicon stand in for a word model.", result["note"]]
    else:
        lines = [f"Trained a word model on {result['trained_on']:,} tweets.", result["note"]]
    if scores := result["scores"]:
        where = "of the test set" if result["basis"] == "test" else "out of fold"
        lines += [f"Scored on {result['scored_on']:,} tweets {where}:", f"{'':13} precision  recall       F"]
        for _, title, row in [*by_kind(scores), (ALL, "All words", scores[ALL])]:
            values = (row[name]["value"] for name in ("precision", "recall", "f1"))
            cells = ("-" if value is None else f"{value:.3f}" for value in values)
            lines.append(f"  {title:13}" + "".join(cell.rjust(8) for cell in cells))
    return "\n".join(filter(None, lines))
