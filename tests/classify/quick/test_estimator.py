import pytest

from annotate.labels import CODES, SENTIMENTS
from classify import encoder
from classify.networks.hub import NetworkError
from classify.quick import reading
from classify.quick.estimator import QuickModel
from tests.classify.networks.tiny import encoder_in, example
from tests.needs import lacking

GOOD = ["wonderful", "superb", "lovely", "great", "excellent", "brilliant"]
BAD = ["awful", "terrible", "horrible", "useless", "bad", "disgusting"]
PLAIN = ["open on Monday", "based in Leeds", "listed here", "on the map", "a company", "in the news"]


def trained(**settings):
    model = QuickModel(**settings)
    try:
        model.encoding_key()
    except NetworkError:
        lacking(f"the encoder {model.encoder}")
    rows = []
    for good, bad, plain in zip(GOOD, BAD, PLAIN, strict=True):
        for text in (f"Acme is {good} but Bolt is {bad}", f"Bolt is {bad} but Acme is {good}"):
            rows += [(text, "Acme", "positive"), (text, "Bolt", "negative")]
        rows += [(f"Bolt is {good}", "Bolt", "positive"), (f"Acme is {bad}", "Acme", "negative")]
        rows += [(f"{name} is {plain}", name, "neutral") for name in ("Acme", "Bolt")]
    return model.fit([example(*row[:2]) for row in rows], [CODES[row[2]] for row in rows])


def said(model, *cases):
    return [SENTIMENTS[code] for code in model.predict([example(*case) for case in cases])]


@pytest.fixture(scope="module")
def model():
    return trained()


def test_two_targets_of_one_tweet_get_their_own_labels(model):
    text = "Zorp is wonderful but Blix is dreadful"
    assert said(model, (text, "Zorp"), (text, "Blix")) == ["positive", "negative"]


@pytest.mark.parametrize("opening", ["", "Zorp came "])
def test_the_window_holds_a_target_at_the_end_of_a_long_text(model, opening):
    long = example(opening + "and then we walked on " * 180 + ". Zorp is awful")
    words = reading.words_of(long)
    assert len(words.written) == reading.TOKENS and words.written[-3:] == ["zorp", "is", "awful"]
    assert dict(model.explain(long).polarity.weights)["word:awful"] < 0


@pytest.mark.parametrize("pair", [("I can’t trust Zorp", "I can't trust Zorp"), ("Zorp😡😡", "Zorp 😡 😡")])
def test_spacing_and_apostrophes_change_nothing(model, pair):
    first, second = model.predict_proba(map(example, pair))
    assert first == pytest.approx(second)


@pytest.mark.parametrize("text", ["They blew it again", "", "\u200b", "\u0301", "Zorp " + "😂" * 5000, "Zorp " * 300])
def test_any_text_gets_probabilities_and_evidence(model, text):
    evidence = model.explain(example(text))
    assert sum(evidence.probabilities) == pytest.approx(1) and min(evidence.probabilities) > 0


def test_the_word_that_drove_an_answer_comes_first(model):
    feature, weight = model.explain(example("I think that Zorp is dreadful today")).polarity.weights[0]
    assert feature == "word:dreadful" and weight < 0


def test_a_stored_model_and_a_kept_encoding_give_the_same_answer(model):
    case = example("Zorp is fine")
    kept = case._replace(encoding=model.encode([case])[0])
    assert (QuickModel.from_bytes(model.to_bytes()).predict_proba([kept]) == model.predict_proba([case])).all()


def test_a_multilingual_encoder_tells_praise_from_blame_in_languages_without_labels():
    model = trained(encoder=encoder.MULTILINGUAL)
    praise = ["Zorp es maravilloso", "Zorp ist wunderbar", "Zorp великолепен", "Zorp बहुत बढ़िया है"]
    blame = ["Zorp es pésimo", "Zorp ist schrecklich", "Zorp ужасен", "Zorp बहुत खराब है"]
    positive, _, negative = model.predict_proba(map(example, praise + blame)).T
    for_praise, for_blame = (positive / negative).reshape(2, -1)
    assert (for_praise > 2 * for_blame).all()
    assert reading.words_of(example(praise[-1])).written[1:] == praise[-1].split()[1:]


def test_a_model_knows_its_encoder_by_its_weights_and_not_its_name(tmp_path, monkeypatch):
    stored = trained(encoder=encoder_in(tmp_path / "mine")).to_bytes()
    encoder.load.cache_clear()
    encoder_in(tmp_path / "mine", seed=1)
    with pytest.raises(NetworkError, match="is not the encoder that this model learned with"):
        QuickModel.from_bytes(stored).predict([example("Zorp is superb")])
    monkeypatch.setenv(encoder.SETTING, encoder_in(tmp_path / "moved"))
    assert said(QuickModel.from_bytes(stored), ["Zorp is superb"]) == ["positive"]


def test_a_model_needs_no_encoder_but_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv(encoder.SETTING, str(tmp_path / "gone"))
    assert said(trained(encoder=encoder_in(tmp_path / "mine")), ["Zorp is superb"]) == ["positive"]
