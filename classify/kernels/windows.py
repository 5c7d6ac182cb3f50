"""Section 4.2 and Table 1: the bag of words around the target word."""

from classify.kernels.sentences import NO_TW, TW_OP, Instance

# Against 1 for a word of the context. Chosen on the development documents.
TARGET_WEIGHT = 2.0


def window(instance: Instance, size: int) -> dict[str, float]:
    (parse, clues), index = (instance.sentence.parse, instance.sentence.clues), instance.index
    around = [other for other in range(max(0, index - size), min(len(parse.words), index + size + 1)) if other != index]
    features = {parse.words[other]: 1.0 for other in around}
    if instance.setting != NO_TW:
        features[f"word {parse.words[index]}"] = features[f"lemma {parse.stems[index]}"] = TARGET_WEIGHT
    if instance.setting == TW_OP:
        features |= {f"near {clues[other]}": 1.0 for other in around if clues[other]}
        if clues[index]:
            features[f"is {clues[index]}"] = TARGET_WEIGHT
    return features
