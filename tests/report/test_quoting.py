import pandas as pd

from predictability.report.quoting import Quotes


def test_each_kind_of_data_is_named_under_its_own_verdict():
    verdicts = {"a": "fails", "b": "holds", "c": "inconclusive", "d": "holds"}
    say = Quotes(pd.DataFrame({"claim": one, "topic": "t", "data": one, "verdict": verdicts[one]} for one in verdicts))
    assert say.across("t", "yes {}", "no {}", "open {}") == "yes b and d, open c, and no a"
    assert say.across("t", "yes {}", "not clearly {}", "not clearly {}") == "yes b and d, and not clearly a or c"
    assert say.across("t", "yes {}", "far on {}", "far on {}") == "yes b and d, and far on a and c"
    assert say.across("t", "yes {}", "no {}", "open {}", among=["a"]) == "no a"
    assert say.across("other", "yes {}", "no {}", "open {}") == ""
