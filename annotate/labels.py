"""The five answers. Arrays code an answer by its position here, and probabilities keep this column order."""

POSITIVE, NEUTRAL, NEGATIVE = "positive", "neutral", "negative"
NOT_ABOUT_TARGET, CANNOT_TELL = "not_about_target", "cannot_tell"

SENTIMENTS = (POSITIVE, NEUTRAL, NEGATIVE)
ANSWERS = (*SENTIMENTS, NOT_ABOUT_TARGET, CANNOT_TELL)
CODES = {answer: code for code, answer in enumerate(ANSWERS)}

NAMES = {
    POSITIVE: "Positive",
    NEUTRAL: "Neutral",
    NEGATIVE: "Negative",
    NOT_ABOUT_TARGET: "Not about target",
    CANNOT_TELL: "Cannot tell",
}
SYMBOLS = {POSITIVE: "▲", NEUTRAL: "●", NEGATIVE: "▼", NOT_ABOUT_TARGET: "✕", CANNOT_TELL: "?"}
# Blue against vermilion stays apart under every common colour-vision deficiency. static/towards.css repeats these.
COLOURS = {
    POSITIVE: "#0072b2",
    NEUTRAL: "#8a9099",
    NEGATIVE: "#d55e00",
    NOT_ABOUT_TARGET: "#b5679b",
    CANNOT_TELL: "#c99700",
}
