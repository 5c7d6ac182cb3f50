import numpy as np
import pytest
from scipy.special import softmax

from classify.evaluation.calibration import calibration
from classify.tuned.blending import Blend


@pytest.mark.parametrize("knowing", [0, 1])
def test_the_blend_follows_whichever_model_knows_and_is_calibrated(knowing):
    random = np.random.default_rng(0)
    truth, noise = random.normal(0, 1.5, (2, 4000, 3))
    y = (truth + random.gumbel(size=truth.shape)).argmax(axis=1)
    members = np.roll([3 * truth, noise], knowing, axis=0)
    blend = Blend.fit(members[:, :600], y[:600], [0.5, 0.5])
    assert blend.weights[knowing] == pytest.approx(1 / 3, abs=0.06) and blend.weights[1 - knowing] < 0.1
    assert calibration(y, softmax(members[knowing], axis=1))["error"] > 0.1
    assert calibration(y[600:], softmax(blend.scores(members[:, 600:]), axis=1))["error"] < 0.05
